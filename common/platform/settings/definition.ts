import * as v from 'valibot';

export interface Setting<Value = unknown> {
  /** Accepts the text of a flag or variable as well as a value from the settings file. */
  schema: v.GenericSchema<unknown, Value>;
  /** `switch`: a flag with no value. `list`: a flag that can be repeated. `file`: in the settings file only. */
  form: 'value' | 'switch' | 'list' | 'file';
  /** What stands for the value in the help. */
  placeholder?: string;
  help: string;
  /** For a switch that also has a `--no-` form: the help for that. */
  negation?: string;
  fallback?: unknown;
}

export type SettingGroup = Record<string, Setting>;

export type SettingsOf<Group extends SettingGroup> = { [Name in keyof Group]: v.InferOutput<Group[Name]['schema']> };

const trimmed = v.pipe(v.string(), v.trim());

export function numberBetween(least: number, most: number, whole: boolean): v.GenericSchema<unknown, number> {
  const range = most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`;
  const message = `must be a ${whole ? 'whole ' : ''}number ${range}`;
  return v.pipe(
    v.union([v.number(), v.pipe(trimmed, v.regex(/^(?:\d+\.?\d*|\.\d+)$/, message), v.transform(Number))], message),
    v.check((value) => value >= least && value <= most && (!whole || Number.isSafeInteger(value)), message),
  );
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): v.GenericSchema<unknown, Choice> {
  const message = `must be one of ${choices.join(', ')}`;
  return v.pipe(v.string(message), v.trim(), v.toLowerCase(), v.picklist(choices, message));
}

export const yesOrNo: v.GenericSchema<unknown, boolean> = v.pipe(
  v.unknown(),
  v.transform((value) => String(value).trim().toLowerCase()),
  v.regex(/^(?:true|yes|on|1|false|no|off|0)$/, 'must be true or false'),
  v.transform((word) => ['true', 'yes', 'on', '1'].includes(word)),
);

export const someText: v.GenericSchema<unknown, string> = v.pipe(
  v.string('must be text'),
  v.trim(),
  v.nonEmpty('must not be empty'),
);

/** One text stands for a list of one, and empty items are dropped, so that `""` is the empty list. */
export const textList: v.GenericSchema<unknown, string[]> = v.pipe(
  v.union([v.array(trimmed), trimmed], 'must be text or a list of texts'),
  v.transform((value) => [value].flat().filter(Boolean)),
);

/** A setting with a default. */
export function setting<Value>(
  placeholder: string,
  schema: v.GenericSchema<unknown, Value>,
  fallback: Value,
  help: string,
): Setting<Value> {
  return { schema, form: 'value', placeholder, help, fallback };
}

/** A setting that is undefined until the user gives it. */
export function optionalSetting<Value>(
  placeholder: string,
  schema: v.GenericSchema<unknown, Value>,
  help: string,
): Setting<Value | undefined> {
  return { schema, form: 'value', placeholder, help };
}

/** A switch that is undefined unless it is turned on or off. */
export function rememberedSwitch(help: string, negation: string): Setting<boolean | undefined> {
  return { schema: yesOrNo, form: 'switch', help, negation };
}

export function switchSetting(help: string): Setting<boolean> {
  return { schema: yesOrNo, form: 'switch', help, fallback: false };
}

export function listSetting(placeholder: string, help: string): Setting<string[] | undefined> {
  return { schema: textList, form: 'list', placeholder, help };
}

export function fileSetting<Value>(
  schema: v.GenericSchema<unknown, Value>,
  fallback: Value,
  help: string,
): Setting<Value> {
  return { schema, form: 'file', help, fallback };
}

const looseName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** Finds the name that `spelling` stands for: `maxPages`, `max-pages` and `MAX_PAGES` are one. */
export function matchName(spelling: string, names: readonly string[]): string | undefined {
  return names.find((name) => looseName(name) === looseName(spelling));
}

/** An object in the settings file, with its keys spelled in any of those ways, and no others. */
export function section<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  const names = Object.keys(entries);
  return v.pipe(
    v.record(v.string(), v.unknown(), 'must be an object in braces'),
    v.transform((object) =>
      Object.fromEntries(Object.entries(object).map(([key, value]) => [matchName(key, names) ?? key, value])),
    ),
    v.strictObject(entries, (issue) =>
      issue.expected === 'never' ? `is not known; use ${names.join(', ')}` : 'is missing',
    ),
  );
}

export function flagName(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function variableName(name: string): string {
  return `DOWSER_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

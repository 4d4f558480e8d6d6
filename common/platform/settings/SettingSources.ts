import * as v from 'valibot';
import { InputError } from '../errors.js';
import { flagName, type Setting, type SettingGroup, type SettingsOf, variableName } from './definition.js';
import type { SettingsFile } from './settingsFile.js';

/** Flags override variables, which override the settings file, which overrides the defaults. */
export class SettingSources {
  constructor(
    private readonly flags: Readonly<Record<string, unknown>> = {},
    private readonly variables: Readonly<Record<string, string | undefined>> = {},
    private readonly file?: SettingsFile,
  ) {}

  read<Group extends SettingGroup>(group: Group): SettingsOf<Group> {
    const values = Object.entries(group).map(([name, setting]) => [name, this.readOne(name, setting)]);
    return Object.fromEntries(values) as SettingsOf<Group>;
  }

  /** Whether a flag or variable gives the setting, which then also overrides the file's values for single sites. */
  overridesFile(name: string): boolean {
    return this.flags[name] !== undefined || this.variable(name) !== undefined;
  }

  private readOne(name: string, setting: Setting): unknown {
    if (this.flags[name] !== undefined) return validate(setting, this.flags[name], flagName(name));
    const variable = setting.form === 'file' ? undefined : this.variable(name);
    if (variable !== undefined)
      return validate(setting, setting.form === 'list' ? variable.split(/\s+/) : variable, variableName(name));
    const written = this.file?.values[name];
    return written === undefined ? setting.fallback : validate(setting, written, `In ${this.file?.path}, ${name}`);
  }

  private variable(name: string): string | undefined {
    return this.variables[variableName(name)]?.trim() || undefined;
  }
}

/** The message never repeats the value, which may be a secret. */
function validate(setting: Setting, value: unknown, source: string): unknown {
  const result = v.safeParse(setting.schema, value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path =
    issue.path?.map(({ key }) => ` > ${typeof key === 'number' ? `item ${key + 1}` : String(key)}`).join('') ?? '';
  throw new InputError(`${source}${path} ${issue.message}.`);
}

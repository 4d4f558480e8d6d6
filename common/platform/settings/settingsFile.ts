import { readFileSync } from 'node:fs';
import { loadLate } from '../loadLate.js';
import { errorCode, errorMessage, InputError } from '../errors.js';
import { legacyHookDecode } from '../whatwgEncoding.js';
import { matchName } from './definition.js';

export const DEFAULT_SETTINGS_FILE = 'dowser.json';

export interface SettingsFile {
  path: string;
  values: Record<string, unknown>;
}

/** Reads a text file that a person wrote. `purpose` names it in errors. */
export function readUserFile(path: string, purpose: string): string {
  try {
    return legacyHookDecode(readFileSync(path), 'utf-8');
  } catch (error) {
    const reason = errorCode(error) === 'ENOENT' ? 'there is no such file' : errorMessage(error);
    throw new InputError(`Cannot read the ${purpose} ${path}: ${reason}. Check the path.`, { cause: error });
  }
}

/** JSON, with comments and trailing commas allowed. */
export function readSettingsFile(path: string, knownNames: readonly string[]): SettingsFile {
  const values: Record<string, unknown> = {};
  for (const [spelling, value] of Object.entries(parse(path))) {
    const name = matchName(spelling, knownNames);
    if (name === undefined)
      throw new InputError(`In ${path}, "${spelling}" is not a setting. Check its spelling against --help.`);
    if (name in values) throw new InputError(`In ${path}, ${name} is given twice. Keep one.`);
    values[name] = value ?? undefined;
  }
  return { path, values };
}

function parse(path: string): object {
  const text = readUserFile(path, 'settings file');
  let value: unknown;
  try {
    value = text.trim() === '' ? {} : loadLate<typeof import('json5')>('json5').parse(text);
  } catch (error) {
    throw new InputError(
      `${path} is not valid JSON: ${errorMessage(error).replace('JSON5: ', '')} (line:column). Correct it there.`,
    );
  }
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  throw new InputError(`${path} must hold one object in braces, such as { "maxPages": 100 }.`);
}

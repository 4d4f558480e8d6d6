/** Options of commands, such as `-l` and `-version`, which look like exclusions. */
import { HYPHENS, type Item } from './parseQuery.js';

const NAME = '[\\p{L}\\p{N}][\\p{L}\\p{N}_-]*';
const TYPED = new RegExp(`^${NAME}`, 'u');
const WRITTEN = new RegExp(`(?<![^\\s[({|,/'"\`‘“])[${HYPHENS}](${NAME})`, 'gu');

/** The name that an item after a hyphen would have as an option: `std` of `-std=c99`. Phrases and operators have none. */
export function optionName({ text, isPhrase, isPrefix, field, filter }: Item): string | undefined {
  return isPhrase || isPrefix || field || filter ? undefined : TYPED.exec(text)?.[0].toLowerCase();
}

export function writesOption(text: string, name: string): boolean {
  for (const [, written] of text.matchAll(WRITTEN)) if (written.toLowerCase() === name) return true;
  return false;
}

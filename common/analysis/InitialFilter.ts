import { IRREGULAR_FORMS } from './irregularForms.js';
import type { Tokenizer } from './Tokenizer.js';

const bitOf = (code: number): number => (code >= 0x61 && code <= 0x7a ? 1 << (code - 0x61) : 0);

/** For each initial of a base form, those of its irregular forms, as `went` is to `go`. */
const IRREGULAR_INITIALS = new Map<number, number>();
for (const [form, base] of IRREGULAR_FORMS) {
  const initial = bitOf(base.charCodeAt(0));
  IRREGULAR_INITIALS.set(initial, (IRREGULAR_INITIALS.get(initial) ?? 0) | bitOf(form.charCodeAt(0)));
}

/** Rules out most tokens of an English text by their first letter, which stemming never changes, before any is analysed. */
export class InitialFilter {
  private initials = 0;

  /** `terms` are those that are looked for, each with its mark in front. */
  constructor(terms: Iterable<string>) {
    for (const term of terms) {
      const initial = bitOf(term.charCodeAt(1));
      this.initials |= initial | (IRREGULAR_INITIALS.get(initial) ?? 0);
    }
  }

  /** Only a plain word can be ruled out: any other may have parts or accents. */
  rulesOut({ units, start, end }: Tokenizer): boolean {
    const initial = units[start] < 0x80 ? bitOf(units[start] | 0x20) : 0;
    if (initial === 0 || (initial & this.initials) !== 0) return false;
    for (let at = start + 1; at < end; at++) if (bitOf(units[at]) === 0) return false;
    return true;
  }
}

import QuickLRU from 'quick-lru';
import { hashText, withoutLanguage } from '../../common/index.js';

const REMEMBERED_ADDRESSES = 100_000;
const LANGUAGE_CODE = /(?<![a-z])[a-z]{2}(?![a-z])/g;
const MOST_CODES = 8;

/** Tells by addresses alone which pages are likely to join a duplicate group. A wrong guess costs only time. */
export class TranslationGuesser {
  private readonly seen = new QuickLRU<number, true>({ maxSize: REMEMBERED_ADDRESSES });

  /** Whether an earlier address differed from this one only in what may be the mark of a language. */
  isLikely(url: string): boolean {
    const codes = [...new Set(url.match(LANGUAGE_CODE))].slice(0, MOST_CODES);
    const plain = codes.flatMap((code) => withoutLanguage(url, code) ?? []).map(hashText);
    const isLikely = plain.some((hash) => this.seen.has(hash));
    for (const hash of plain) this.seen.set(hash, true);
    return isLikely;
  }
}

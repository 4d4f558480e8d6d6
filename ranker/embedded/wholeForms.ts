import { exactTerm, foldWord, looseTerms, readStemTerm } from '../../common/index.js';
import type { SegmentTerms } from './SegmentTerms.js';
import { TermGroup } from './TermFinder.js';
import { formsStartingWith } from './vocabulary.js';

const LEAST_START = 3;
const MAX_ENDING = 8;

/** The forms in a segment that share a word's stem. The stem's own term would also find it inside identifiers. */
export function wholeForms(word: string, { segment, corpus, finder, budget }: SegmentTerms): TermGroup {
  const forms = new Set([foldWord(word)]);
  const formsByStart = new Map<string, string[]>();
  for (const language of corpus.latinLanguages) {
    for (const term of looseTerms(word, language)) {
      const stem = readStemTerm(term)?.stem;
      if (stem === undefined) continue;
      // A stemmer may change the last letter, as in "happi".
      const start = stem.slice(0, Math.max(LEAST_START, stem.length - 1));
      const starting = formsByStart.get(start) ?? formsStartingWith([segment], '', start, budget);
      formsByStart.set(start, starting);
      for (const form of starting) {
        if (form.length <= stem.length + MAX_ENDING && looseTerms(form, language).includes(term)) forms.add(form);
      }
    }
  }
  return new TermGroup([...forms].sort().map(exactTerm), finder);
}

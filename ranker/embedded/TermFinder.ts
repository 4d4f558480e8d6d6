import QuickLRU from 'quick-lru';
import { exactTerm, looseTerms } from '../../common/index.js';
import { FURNITURE_MARK, type IndexFile, type Segment, type TermEntry } from '../../indexer/index.js';
import type { Budget } from '../SearchIndex.js';
import type { Corpus } from './Corpus.js';
import { countPages, formsStartingWith, scannerOf } from './vocabulary.js';

/** A prefix stands for at most this many words, the most common ones. */
const MAX_EXPANSIONS = 256;
const REMEMBERED_GROUPS = 2000;

/** Where a term is looked for: in a page's content, in the text of links to it, or in its furniture. */
export type Zone = 'text' | 'links' | 'furniture';

/** Terms that stand for one word, of which a page needs any. It remembers where their postings are. */
export class TermGroup {
  private readonly entries: Record<Zone, Map<Segment, TermEntry[]>> = {
    text: new Map(),
    links: new Map(),
    furniture: new Map(),
  };
  private readonly livePages = new Map<boolean, number>();

  constructor(
    readonly terms: string[],
    private readonly segments: readonly Segment[],
  ) {}

  entriesIn(segment: Segment, zone: Zone): TermEntry[] {
    let entries = this.entries[zone].get(segment);
    if (!entries) {
      const file = fileOf(segment, zone);
      const mark = zone === 'furniture' ? FURNITURE_MARK : '';
      entries = file ? this.terms.flatMap((term) => scannerOf(file).find(mark + term) ?? []) : [];
      this.entries[zone].set(segment, entries);
    }
    return entries;
  }

  /** How many pages that may be seen have the word in their content. No page is in two languages, so counts add up. */
  pages(seesPrivate: boolean): number {
    let count = this.livePages.get(seesPrivate);
    if (count === undefined) {
      const byLanguage = new Map<string, number>();
      for (const term of this.terms) {
        const language = term.slice(0, term.indexOf(':') + 1);
        byLanguage.set(language, Math.max(byLanguage.get(language) ?? 0, countPages(this.segments, term, seesPrivate)));
      }
      count = [...byLanguage.values()].reduce((sum, pages) => sum + pages, 0);
      this.livePages.set(seesPrivate, count);
    }
    return count;
  }
}

export function fileOf(segment: Segment, zone: Zone): IndexFile | undefined {
  return zone === 'links' ? segment.links?.file : segment.file;
}

/** Turns the words of queries into the terms of one snapshot. */
export class TermFinder {
  private readonly groups = new QuickLRU<string, TermGroup>({ maxSize: REMEMBERED_GROUPS });
  private readonly prefixes = new QuickLRU<string, TermGroup>({ maxSize: REMEMBERED_GROUPS / 100 });

  constructor(private readonly corpus: Corpus) {}

  term(term: string): TermGroup {
    return this.remember(this.groups, term, () => [term]);
  }

  exact(form: string): TermGroup {
    return this.term(exactTerm(form));
  }

  /** The word's stem in every language of the index, so that the searcher need not name one. */
  loose(word: string): TermGroup {
    const group = this.remember(this.groups, ` ${word}`, () => [
      ...new Set(this.corpus.latinLanguages.flatMap((language) => looseTerms(word, language))),
    ]);
    return group.terms.length === 1 ? this.term(group.terms[0]) : group;
  }

  prefix(form: string, withFurniture: boolean, budget: Budget): TermGroup {
    const key = `${withFurniture} ${form}`;
    const group = this.remember(this.prefixes, key, () => {
      const marks = withFurniture ? ['', FURNITURE_MARK] : [''];
      const forms = marks.flatMap((mark) => formsStartingWith(this.corpus.segments, mark, form, budget));
      return [...new Set(forms)].slice(0, MAX_EXPANSIONS).sort().map(exactTerm);
    });
    // What a spent budget cut short must not be taken for the whole by a later request.
    if (budget.left <= 0) this.prefixes.delete(key);
    return group;
  }

  private remember(groups: QuickLRU<string, TermGroup>, key: string, findTerms: () => string[]): TermGroup {
    let group = groups.get(key);
    if (!group) groups.set(key, (group = new TermGroup(findTerms(), this.corpus.segments)));
    return group;
  }
}

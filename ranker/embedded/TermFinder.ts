import QuickLRU from 'quick-lru';
import { EXACT_MARK, exactTerm, foldCase, looseTerms, readStemTerm } from '../../common/index.js';
import { BOILERPLATE_MARK, type Segment, type Zone } from '../../indexer/index.js';
import type { Access, Budget } from '../retrieval/SearchIndex.js';
import type { GroupFinder } from '../scoring/ScoringPlan.js';
import type { Corpus } from './Corpus.js';
import { fileOf } from './PostingCache.js';
import { type FoundTerm, TermSet } from './TermSet.js';
import { formsStartingWith, scannerOf } from './vocabulary.js';

/** A prefix stands for at most this many words, the most common ones. */
export const MAX_EXPANSIONS = 256;
/** This many of the others are remembered, to tell whether a page that may be seen has one. */
const NOTED_OMISSIONS = 64;
/** Fewer are kept the more segments there are, since a group has its entries for each. */
const REMEMBERED_GROUPS = { most: 6000, least: 200 };
const REMEMBERED_PREFIXES = 20;

const ZONES = 3;

/** Terms that stand for one word, of which a page needs any. It remembers where their postings are. */
export class TermGroup {
  /** Of a prefix: some of the forms that it had no room for. */
  omittedForms: string[] = [];
  /** By segment and zone. It is null where none of the terms is. */
  private readonly found: (TermSet | null | undefined)[];
  private openPages?: number;
  private livePages?: number;

  constructor(
    readonly terms: string[],
    private readonly finder: TermFinder,
  ) {
    this.found = new Array<undefined>(finder.corpus.segments.length * ZONES).fill(undefined);
  }

  foundIn(segment: Segment, zone: Zone): TermSet | undefined {
    const at = this.finder.corpus.segments.indexOf(segment) * ZONES + (zone === 'text' ? 0 : zone === 'links' ? 1 : 2);
    if (this.found[at] === undefined) this.found[at] = this.find(segment, zone);
    return this.found[at] ?? undefined;
  }

  /** How many pages that may be seen have the word in their content. */
  pages(seesPrivate: boolean): number {
    return seesPrivate ? (this.livePages ??= this.countPages(true)) : (this.openPages ??= this.countPages(false));
  }

  private find(segment: Segment, zone: Zone): TermSet | null {
    const file = fileOf(segment, zone);
    if (!file) return null;
    const entries: FoundTerm[] = [];
    for (const term of this.terms) {
      const entry = scannerOf(file).find(zone === 'boilerplate' ? BOILERPLATE_MARK + term : term);
      if (entry) entries.push(Object.assign(entry, { term }));
    }
    return entries.length > 0 ? new TermSet(this.finder.corpus, segment, zone, entries, this.finder.stemOf) : null;
  }

  /** No page is in two languages, so their counts add up. */
  private countPages(seesPrivate: boolean): number {
    const byTerm = new Map<string, number>();
    for (const segment of this.finder.corpus.segments) {
      for (const entry of this.foundIn(segment, 'text')?.entries ?? [])
        byTerm.set(entry.term, (byTerm.get(entry.term) ?? 0) + this.countVisible(segment, entry, seesPrivate));
    }
    const byLanguage = new Map<string | undefined, number>();
    for (const [term, pages] of byTerm) {
      const language = readStemTerm(term)?.language;
      byLanguage.set(language, Math.max(byLanguage.get(language) ?? 0, pages));
    }
    return [...byLanguage.values()].reduce((sum, pages) => sum + pages, 0);
  }

  /** How many of a term's pages may be seen. Its postings are read only if the segment hides some page. */
  private countVisible(segment: Segment, entry: FoundTerm, seesPrivate: boolean): number {
    const { corpus } = this.finder;
    if (!corpus.hidesPages(segment, seesPrivate)) return entry.docCount;
    return corpus.postings.countAmong(segment, entry, corpus.visible(segment, seesPrivate));
  }
}

/** Turns the words of queries into the terms of one snapshot. */
export class TermFinder {
  private readonly groups: QuickLRU<string, TermGroup>;
  private readonly prefixes = new QuickLRU<string, TermGroup>({ maxSize: REMEMBERED_PREFIXES });

  constructor(readonly corpus: Corpus) {
    const { most, least } = REMEMBERED_GROUPS;
    this.groups = new QuickLRU({ maxSize: Math.max(least, Math.floor(most / (corpus.segments.length || 1))) });
  }

  /** The stem whose places an exact term shares. */
  readonly stemOf = (term: string, segment: Segment, zone: Zone): TermSet =>
    this.loose(term.slice(EXACT_MARK.length)).foundIn(segment, zone) as TermSet;

  term(term: string): TermGroup {
    return this.remember(this.groups, term, () => [term]);
  }

  exact(form: string): TermGroup {
    return this.term(exactTerm(form));
  }

  /** The word's stem in every language of the index, so that the searcher need not name one. */
  loose(word: string): TermGroup {
    const group = this.remember(this.groups, ` ${foldCase(word)}`, () => [
      ...new Set(this.corpus.latinLanguages.flatMap((language) => looseTerms(word, language))),
    ]);
    return group.terms.length === 1 ? this.term(group.terms[0]) : group;
  }

  prefix(form: string, withBoilerplate: boolean, budget: Budget): TermGroup {
    const key = `${withBoilerplate} ${form}`;
    let omitted: string[] | undefined;
    const group = this.remember(this.prefixes, key, () => {
      const marks = withBoilerplate ? ['', BOILERPLATE_MARK] : [''];
      const forms = marks.flatMap((mark) => formsStartingWith(this.corpus.segments, mark, form, budget));
      const distinct = [...new Set(forms)];
      omitted = distinct.slice(MAX_EXPANSIONS, MAX_EXPANSIONS + NOTED_OMISSIONS);
      return distinct.slice(0, MAX_EXPANSIONS).sort().map(exactTerm);
    });
    if (omitted) group.omittedForms = omitted;
    // What a spent budget cut short must not be taken for the whole by a later request.
    if (budget.left <= 0) this.prefixes.delete(key);
    return group;
  }

  /** As one request sees them. */
  groupsFor({ seesPrivate, budget }: Access, withBoilerplate: boolean): GroupFinder<TermGroup> {
    return {
      loose: (word) => this.loose(word),
      exact: (form) => this.exact(form),
      prefix: (form) => this.prefix(form, withBoilerplate, budget),
      term: (term) => this.term(term),
      pagesWith: (group) => group.pages(seesPrivate),
      allPages: this.corpus.pages,
    };
  }

  private remember(groups: QuickLRU<string, TermGroup>, key: string, findTerms: () => string[]): TermGroup {
    let group = groups.get(key);
    if (!group) groups.set(key, (group = new TermGroup(findTerms().sort(), this)));
    return group;
  }
}

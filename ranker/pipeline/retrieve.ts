import { allOf, anyOf, isPlain } from '../query/itemMatches.js';
import { type ParsedQuery, parseQuery, withoutQuotes } from '../query/parseQuery.js';
import { isSentence } from '../query/queryLength.js';
import { type Relaxation, restrictionsOf } from '../query/QueryPlanner.js';
import type { Hit, IndexQuery, IndexResponse, Match } from '../retrieval/SearchIndex.js';
import { Speller } from '../suggestions/Speller.js';
import { MAX_RESULTS, type SearchRequest } from './api.js';
import type { SearchContext } from '../context/SearchContext.js';
import type { Pins } from '../query/Pins.js';
import { readQuery } from './parse.js';
import { headCharactersOf } from '../context/headCharacters.js';

/** So few pages may all share the searcher's misspelling. */
const DOUBTFUL_RESULTS = 2;

export interface Findings extends IndexResponse {
  query: IndexQuery;
  /** How many of the hits, from the start, are pinned. */
  pinnedHits: number;
  /** How many pages match by themselves, pinned or not. It is exact only for a few. */
  matches: number;
  partial: boolean;
  correction?: string;
  suggestion?: string;
}

export type Paging = Required<Pick<SearchRequest, 'page' | 'size' | 'group'>>;

/** One search, which gives way step by step until it finds something: to boilerplate, to spelling, then to fewer words. */
export class Search {
  private readonly speller: Speller;

  constructor(
    private readonly context: SearchContext,
    private readonly pins: Pins,
    private readonly request: SearchRequest,
    private readonly paging: Paging,
  ) {
    this.speller = new Speller(context);
  }

  async run(): Promise<Findings> {
    const { query: text, correct = true } = this.request;
    const asked = await readQuery(text, this.context);
    const isLong = isSentence(asked);
    const first = await this.attempt(asked, {
      isPartial: isLong,
      headCharacters: isLong ? undefined : await headCharactersOf(text, this.context),
    });
    if (first.matches > 0) {
      if (correct) first.suggestion = await this.suggestion(first, isLong);
      return first;
    }
    const correction = correct && !this.isSpent ? await this.correctionOf(text) : undefined;
    for (const retry of retries(asked, correction)) {
      if (this.isSpent) break;
      const findings = await this.attempt(retry.query, retry);
      if (findings.matches > 0) return { ...findings, correction: retry.correction };
    }
    return {
      ...first,
      totalExact: !this.isSpent,
      suggestion: correct ? await this.alternativeTo(text, asked) : undefined,
    };
  }

  private get isSpent(): boolean {
    return this.context.access.budget.left <= 0;
  }

  private async suggestion({ matches }: Findings, isLong: boolean): Promise<string | undefined> {
    const { query } = this.request;
    if (isLong) return this.speller.replaceUnknownWords(query, false);
    const forRareWord =
      matches <= DOUBTFUL_RESULTS ? await this.speller.replaceRareWord(query, DOUBTFUL_RESULTS) : undefined;
    return forRareWord ?? this.speller.replaceUnwrittenWord(query, matches);
  }

  private async correctionOf(text: string): Promise<string | undefined> {
    return (await this.speller.replaceUnknownWords(text, false)) ?? this.speller.replaceRareWord(text);
  }

  /** Phrases and exclusions are never changed unasked, so another reading of them is only offered. */
  private async alternativeTo(text: string, { clauses, excluded }: ParsedQuery): Promise<string | undefined> {
    const { context } = this;
    if (clauses.flat().some(({ isPhrase }) => isPhrase)) {
      const respelled = await this.speller.replaceUnknownWords(text, true);
      if (respelled !== undefined && (await context.count(respelled, 1)) > 0) return respelled;
      const unquoted = withoutQuotes(text);
      const loosest = context.plan(parseQuery(unquoted), { isPartial: true, withBoilerplate: true });
      if ((await context.countQuery(loosest, 1)) > 0) return unquoted;
    }
    if (!excluded.some(isPlain)) return undefined;
    const literal = text.replace(/(?<!\S)-(?=[\p{L}\p{N}][^\s:]*(?!\S))/gu, '');
    return (await context.count(literal, 1)) > 0 ? literal : undefined;
  }

  private async attempt(
    query: ParsedQuery,
    { isPartial, headCharacters }: Omit<Relaxation, 'withBoilerplate'>,
  ): Promise<Findings> {
    const findings = await this.find(query, { isPartial, headCharacters, withBoilerplate: false });
    return findings.matches > 0 ? findings : this.find(query, { isPartial, headCharacters, withBoilerplate: true });
  }

  private async find(parsed: ParsedQuery, relaxation: Relaxation): Promise<Findings> {
    const { context } = this;
    const { page, size, group } = this.paging;
    const { facets: wantsFacets, explain, snippets = true } = this.request;
    const query = context.plan(parsed, relaxation);
    const keys = new Set([...this.pins.keysFor(context.parse(this.request.query)), ...this.pins.keysFor(parsed)]);
    const pins = [...keys].map((key): Match => ({ kind: 'page', key }));
    const pinned = new Map<string, Hit>();
    for (const pin of pins) {
      const hit = await context.first(
        { ...query, match: allOf([pin, ...restrictionsOf(parsed), ...context.filters]) },
        { wantsPassages: snippets, wantsExplanations: explain },
      );
      if (hit) pinned.set(hit.url, hit);
    }
    const start = (page - 1) * size;
    const end = Math.min(start + size, MAX_RESULTS);
    const shownPins = [...pinned.values()].slice(start, end);
    const { hits, total, totalExact, facets } = await context.search(
      pinned.size > 0 ? { ...query, match: allOf([query.match, { kind: 'not', of: anyOf(pins) }]) } : query,
      Math.max(1, end - start - shownPins.length),
      MAX_RESULTS,
      {
        offset: Math.max(0, start - pinned.size),
        groupsByHost: group,
        wantsFacets,
        wantsPassages: snippets,
        wantsExplanations: explain,
      },
    );
    return {
      hits: shownPins.concat(hits).slice(0, end - start),
      total: total + pinned.size,
      totalExact,
      facets,
      matches: pinned.size > 0 ? await context.countQuery(query, DOUBTFUL_RESULTS + 1) : total,
      query,
      pinnedHits: shownPins.length,
      partial: query.optional.length > 0,
    };
  }
}

type Retry = Omit<Relaxation, 'withBoilerplate'> & { query: ParsedQuery; correction?: string };

/** What to try, in order, for a query that found nothing. */
function retries(asked: ParsedQuery, correction?: string): Retry[] {
  const queries = [
    ...(correction === undefined ? [] : [{ query: parseQuery(correction), correction }]),
    { query: asked },
  ];
  return [
    ...queries.slice(0, -1).map((each) => ({ ...each, isPartial: isSentence(asked) })),
    ...(isSentence(asked) ? [] : queries.map((each) => ({ ...each, isPartial: true }))),
  ];
}

import { allOf, anyOf } from '../query/itemMatches.js';
import { type ParsedQuery, parseQuery } from '../query/parseQuery.js';
import { isSentence, type Leniency, restrictionsOf } from '../query/QueryPlanner.js';
import type { Hit, IndexQuery, IndexResponse, Match } from '../SearchIndex.js';
import { Speller } from '../suggestions/Speller.js';
import { MAX_RESULTS, type SearchRequest } from './api.js';
import type { Inquiry } from './Inquiry.js';
import type { Pins } from './Pins.js';

export interface Findings extends IndexResponse {
  query: IndexQuery;
  /** How many of the hits, from the start, are pinned. */
  pinnedHits: number;
  partial: boolean;
  correction?: string;
  suggestion?: string;
}

export type SettledRequest = SearchRequest & Required<Pick<SearchRequest, 'page' | 'size' | 'group'>>;

/** One search, which gives way step by step until it finds something: to furniture, to spelling, then to fewer words. */
export class Search {
  private readonly speller: Speller;

  constructor(
    private readonly inquiry: Inquiry,
    private readonly pins: Pins,
    private readonly request: SettledRequest,
  ) {
    this.speller = new Speller(inquiry);
  }

  async run(): Promise<Findings> {
    const { query: text, correct = true } = this.request;
    const asked = parseQuery(text);
    let findings = await this.attempt(asked, isSentence(asked));
    if (findings.total > 0) {
      const isDoubtful = correct && findings.partial;
      return { ...findings, suggestion: isDoubtful ? await this.speller.replaceUnknownWords(text, false) : undefined };
    }
    if (this.inquiry.access.budget.left <= 0) return findings;

    const correction = correct ? await this.correctionOf(text) : undefined;
    const corrected = correction === undefined ? undefined : parseQuery(correction);
    for (const [query, isPartial] of [
      [corrected, false],
      [corrected, true],
      [asked, true],
    ] as const) {
      if (!query) continue;
      const attempt = await this.attempt(query, isPartial || isSentence(query));
      if (attempt.total > 0) return { ...attempt, correction: query === corrected ? correction : undefined };
      findings = { ...findings, totalExact: attempt.totalExact };
    }
    return { ...findings, suggestion: correct ? await this.respelledPhrases(text) : undefined };
  }

  private async correctionOf(text: string): Promise<string | undefined> {
    return (await this.speller.replaceUnknownWords(text, false)) ?? this.speller.replaceRareWord(text);
  }

  /** A phrase is never changed unasked, so its respelling is only offered. */
  private async respelledPhrases(text: string): Promise<string | undefined> {
    if (
      !parseQuery(text)
        .clauses.flat()
        .some(({ isPhrase }) => isPhrase)
    )
      return undefined;
    const respelled = await this.speller.replaceUnknownWords(text, true);
    return respelled !== undefined && (await this.inquiry.count(respelled, 1)) > 0 ? respelled : undefined;
  }

  private async attempt(query: ParsedQuery, isPartial: boolean): Promise<Findings> {
    const findings = await this.find(query, { isPartial, withFurniture: false });
    return findings.total > 0 ? findings : this.find(query, { isPartial, withFurniture: true });
  }

  private async find(parsed: ParsedQuery, leniency: Leniency): Promise<Findings> {
    const { inquiry } = this;
    const { page, size, group, facets, explain, snippets = true } = this.request;
    const query = inquiry.plan(parsed, leniency);
    const wants = { wantsPassages: snippets, wantsExplanations: explain };
    const pins = this.pins.keysFor(parsed).map((key): Match => ({ kind: 'page', key }));
    const pinned = new Map<string, Hit>();
    for (const pin of pins) {
      const hit = await inquiry.first(
        { ...query, match: allOf([pin, ...restrictionsOf(parsed), ...inquiry.filters]) },
        wants,
      );
      if (hit) pinned.set(hit.url, hit);
    }
    const start = (page - 1) * size;
    const end = Math.min(start + size, MAX_RESULTS);
    const shownPins = [...pinned.values()].slice(start, end);
    const found = await inquiry.index.search({
      ...inquiry.access,
      ...wants,
      query: pinned.size > 0 ? { ...query, match: allOf([query.match, { kind: 'not', of: anyOf(pins) }]) } : query,
      offset: Math.max(0, start - pinned.size),
      limit: Math.max(1, end - start - shownPins.length),
      countUpTo: MAX_RESULTS,
      groupsByHost: group,
      wantsFacets: facets,
    });
    return {
      ...found,
      hits: [...shownPins, ...found.hits].slice(0, end - start),
      total: found.total + pinned.size,
      query,
      pinnedHits: shownPins.length,
      partial: query.optional.length > 0,
    };
  }
}

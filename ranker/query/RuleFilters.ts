import { type UrlRule, UrlRules } from '../../common/index.js';
import type { Match } from '../retrieval/SearchIndex.js';
import { allOf, anyOf } from './itemMatches.js';

const address = ({ match: pattern }: UrlRule): Match => ({ kind: 'address', pattern });

/** The owner's `rules` as filters. They go by the address alone, so a change needs no new index. */
export class RuleFilters {
  /** Each factor with the pages that have it. Every page has one, unless no rule boosts, and then this is empty. */
  readonly boosts = new Map<number, Match>();
  /** The pages of each label. */
  readonly labels = new Map<string, Match>();
  /** The pages that a boost of 1 exempts from being ranked lower or left out for what they seem to be. */
  readonly exempt?: Match;
  private readonly urlRules: UrlRules;

  constructor(rules: readonly UrlRule[] = []) {
    this.urlRules = new UrlRules(rules);
    const boosting = rules.filter(({ boost }) => boost !== undefined);
    const factors = new Set(boosting.flatMap(({ boost = 1 }) => (boost === 1 ? [] : [boost])));
    for (const factor of factors)
      this.boosts.set(
        factor,
        decidedBy(boosting, (boost) => boost === factor),
      );
    if (factors.size > 0) this.boosts.set(1, { kind: 'not', of: decidedBy(boosting, (boost) => boost !== 1) });
    if (boosting.some(({ boost }) => boost === 1)) this.exempt = decidedBy(boosting, (boost) => boost === 1);
    for (const label of new Set(rules.flatMap(({ labels = [] }) => labels)))
      this.labels.set(label, anyOf(rules.filter(({ labels }) => labels?.includes(label)).map(address)));
  }

  labelsOf(url: string): string[] {
    return this.urlRules.labels(url);
  }

  isExempt(url: string): boolean {
    return this.urlRules.deciding(url, 'boost')?.boost === 1;
  }
}

/** The pages for which the last rule that matches has such a boost. */
function decidedBy(rules: UrlRule[], isWanted: (boost?: number) => boolean): Match {
  let pages: Match[] = [];
  for (const rule of rules) {
    if (isWanted(rule.boost)) pages.push(address(rule));
    else if (pages.length > 0) {
      const sofar = anyOf(pages);
      pages = [allOf([...(sofar.kind === 'all' ? sofar.of : [sofar]), { kind: 'not', of: address(rule) }])];
    }
  }
  return anyOf(pages);
}

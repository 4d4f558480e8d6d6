import { UrlPattern } from './UrlPattern.js';

/** An entry of the setting `rules`. */
export interface UrlRule {
  match: string;
  /** A factor for the score: above 1 lifts a page, below 1 buries it. */
  boost?: number;
  index?: boolean;
  follow?: boolean;
  labels?: string[];
}

/** What the owner's rules say of a URL. Labels add up; otherwise the last rule that matches and says anything wins. */
export class UrlRules {
  private readonly rules: { rule: UrlRule; pattern: UrlPattern }[];

  constructor(rules: readonly UrlRule[]) {
    this.rules = rules.map((rule) => ({ rule, pattern: new UrlPattern(rule.match) }));
  }

  /** The rule that settles `property` for a URL, if any does. */
  deciding(url: string, property: 'boost' | 'index' | 'follow'): UrlRule | undefined {
    return this.rules.findLast(({ rule, pattern }) => rule[property] !== undefined && pattern.matches(url))?.rule;
  }

  boost(url: string): number {
    return this.deciding(url, 'boost')?.boost ?? 1;
  }

  labels(url: string): string[] {
    const labels = this.rules.flatMap(({ rule, pattern }) => (rule.labels && pattern.matches(url) ? rule.labels : []));
    return [...new Set(labels)];
  }
}

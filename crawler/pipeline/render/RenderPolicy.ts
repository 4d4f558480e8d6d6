import QuickLRU from 'quick-lru';
import { hostOf, type RenderMode, routeOf } from '../../../common/index.js';
import type { PageResult } from '../parse/parseResult.js';

const MAX_HOSTS = 10_000;
/** After so many doubtful pages in a row that their scripts left as they were, a site counts as plain. */
const TRIALS = 3;
/** Even then, one doubtful page in so many is tried, since a part of the site may differ. */
const SAMPLE_EVERY = 20;

interface Experience {
  hasGained: boolean;
  /** Doubtful pages that were rendered for nothing, or passed over. */
  plain: number;
}

/** Decides which pages are rendered. For `auto`, it learns whether a site's nearly empty pages gain by it. */
export class RenderPolicy {
  private readonly byHost = new QuickLRU<string, Experience>({ maxSize: MAX_HOSTS });

  /** `wasRendered`: the stored page is a rendered one. */
  wants(mode: RenderMode, url: string, plain: PageResult, wasRendered: boolean): boolean {
    const { objection, redirect, version } = plain;
    if (mode === 'never' || version.entry.header.type !== 'html') return false;
    if (redirect !== undefined || objection?.status === 'noindex') return false;
    if (mode === 'always' || objection?.status === 'needs-javascript' || routeOf(url) !== '') return true;
    if (!version.facts.isHollow) return false;
    const experience = this.of(url);
    if (wasRendered || experience.hasGained || experience.plain < TRIALS) return true;
    return ++experience.plain % SAMPLE_EVERY === 0;
  }

  learn(url: string, plain: PageResult, rendered: PageResult): void {
    const experience = this.of(url);
    const hasGained =
      rendered.version.facts.hash !== plain.version.facts.hash || rendered.links.length > plain.links.length;
    if (hasGained) experience.hasGained = true;
    else experience.plain++;
  }

  private of(url: string): Experience {
    let experience = this.byHost.get(hostOf(url));
    if (!experience) this.byHost.set(hostOf(url), (experience = { hasGained: false, plain: 0 }));
    return experience;
  }
}

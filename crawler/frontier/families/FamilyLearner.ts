import { hostOf } from '../../../common/index.js';
import type { Doubt, Sample, UrlState } from '../../state/UrlState.js';
import { isOpaque, isViewOf, namesSubject, subjectOf } from '../urls/views.js';
import { type Family, familyOf, feedFamilyOf, viewFamilyOf } from './Family.js';
import { type FamilyTable, parameterFamily, untitledFamily } from './FamilyTable.js';
import { type Novelty, SeenText } from './SeenText.js';
import type { TextSketch } from './TextSketch.js';

/** How much a barren page counts, against 1 in a series. */
const Weight = { product: 4, knownParameter: 32, feed: 8 } as const;
/** A page with more links of one kind than this lists things, and does not offer views of itself. */
const MAX_LINKS_TO_A_VIEW = 3;

export interface SampledPage {
  url: string;
  sketch: TextSketch;
  /** It is not to be stored. */
  isUnwanted: boolean;
  /** The stored page that it names as its canonical one. */
  canonical?: string;
}

/** Learns from each page what its families give, and says which of its links are in doubt. */
export class FamilyLearner {
  private readonly seen = new SeenText();

  constructor(private readonly table: FamilyTable) {}

  /** A page that says what it said the last time is not counted again. */
  sample(page: SampledPage, { doubt, sample: earlier }: UrlState, parent?: UrlState): Sample | undefined {
    const { table } = this;
    if (table.limit === 0) return undefined;
    const { url, sketch } = page;
    const { shape, title, bareTitle } = sketch;
    const { view, subject } = doubt ?? earlier ?? {};
    const found = page.isUnwanted ? 'none' : this.seen.add(sketch);
    if (earlier?.shape === shape) return earlier;

    // An old revision may share no word with its page, and still says that it is a view of it.
    const novelty = page.canonical !== undefined && namesSubject(page.canonical, subject) ? 'none' : found;
    const [host, family] = [hostOf(url), familyOf(url)];
    const weight = this.weightOf(host, family, view);
    const earned = this.creditFor(novelty, weight);
    const isExcused = family.kind === 'plain' && !repeatsTitle(sketch, novelty, parent?.sample);
    const credit = isExcused ? table.limit / 2 : earned;
    const count = (name: string, about?: string): void =>
      credit > 0 ? table.credit(host, name, credit) : table.blame(host, name, weight, about);
    count(family.name);
    if (view !== undefined && view !== family.name) count(view, subject);
    if (weight > 1) for (const name of family.parameters) count(parameterFamily(name));
    for (const name of family.parameters.length > 1 ? family.parameters.map(untitledFamily) : []) {
      if (bareTitle === parent?.sample?.bareTitle) table.blame(host, name, 1);
      else table.credit(host, name, 1);
    }
    if (parent && earned > 0) this.creditLead(parent, host, family, earned);
    // A name that only echoes the address, as a filter's does, speaks for the page's family but not for its links.
    const hasContent = novelty === 'much' || (novelty === 'name' && bareTitle !== parent?.sample?.bareTitle);
    return { shape, title, bareTitle, view, subject, isBarren: !hasContent || undefined };
  }

  sampleFeed(url: string, namesNewPage: boolean): void {
    if (this.table.limit === 0) return;
    if (namesNewPage) this.table.credit(hostOf(url), feedFamilyOf(url), this.table.limit / 2);
    else this.table.blame(hostOf(url), feedFamilyOf(url), Weight.feed);
  }

  /** The doubt about each of a page's links, in their order. A link from a page with content, to another, has none. */
  doubtsAbout(links: readonly string[], url: string, sample?: Sample): (Doubt | undefined)[] {
    if (!sample || links.length === 0) return [];
    const host = hostOf(url);
    const source = !sample.isBarren ? undefined : isSpentSource(this.table, url, sample) ? 'spent' : 'barren';
    const own = subjectOf(url);
    const subject = own !== undefined && isOpaque(own) ? own : (sample.subject ?? own);
    const views = links.map((link) =>
      subject !== undefined && isViewOf(link, url, subject, sample.view !== undefined)
        ? viewFamilyOf(link, url, subject)
        : undefined,
    );
    const counts = new Map<string, number>();
    for (const view of views) if (view !== undefined) counts.set(view, (counts.get(view) ?? 0) + 1);
    return views.map((view, at): Doubt | undefined => {
      const isView =
        view !== undefined && (sample.view !== undefined || (counts.get(view) ?? 0) <= MAX_LINKS_TO_A_VIEW);
      if (isView) return { source, view, subject };
      return source && hostOf(links[at]) === host ? { source } : undefined;
    });
  }

  /** Where addresses multiply the sample is small, and smaller still once a parameter has proved idle elsewhere. */
  private weightOf(host: string, { kind, parameters, name }: Family, view?: string): number {
    if (view === undefined && kind !== 'product' && (kind === 'series' || !name.endsWith('/*/*'))) return 1;
    const isKnown =
      !this.table.hasGiven(host, name) &&
      parameters.some((parameter) => this.table.isSpent(host, parameterFamily(parameter)));
    return isKnown ? Weight.knownParameter : Weight.product;
  }

  /** A few new words keep a family going only if most of its pages have them, so a stray token does not. */
  private creditFor(novelty: Novelty, weight: number): number {
    if (novelty === 'much' || novelty === 'name') return this.table.limit / 2;
    return novelty === 'some' || (novelty === 'trace' && weight === 1) ? Math.min(weight, Weight.product) / 4 : 0;
  }

  /** A list with nothing of its own gives what the pages on it give. */
  private creditLead({ url, sample }: UrlState, host: string, family: Family, credit: number): void {
    if (!sample?.isBarren || hostOf(url) !== host) return;
    const { name } = familyOf(url);
    if (name === family.name) return;
    this.table.credit(host, name, credit);
    if (sample.view !== undefined) this.table.credit(host, sample.view, credit);
  }
}

/** Whether a barren page belongs to any family that is spent. */
export function isSpentSource(table: FamilyTable, url: string, { view }: Sample): boolean {
  const { name, kind, parameters } = familyOf(url);
  const names = [name, view, ...(kind === 'product' ? parameters.map(parameterFamily) : [])];
  return names.some((each) => each !== undefined && table.isSpent(hostOf(url), each));
}

/** Plain paths are mostly real pages or whole copies of them. Filters in a path show by their one title. */
function repeatsTitle({ title, bareTitle }: TextSketch, novelty: Novelty, parent?: Sample): boolean {
  return title === parent?.title || (bareTitle === parent?.bareTitle && novelty !== 'some');
}

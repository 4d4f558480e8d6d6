import type { Pacer } from '../support/Pacer.js';
import { type CopyFindings, findDuplicateGroups } from './copies/duplicateGroups.js';
import type { LinkFindings, LinkPass } from './links/LinkPass.js';
import type { PageSet } from './PageSet.js';
import type { Site, SiteSignal } from './SiteSignal.js';
import { SITE_SIGNALS } from './siteSignals.js';

/** Works out all that depends on other pages, for either index. Storing it is left to the index. */
export class SiteAnalysis implements Site {
  private found?: Promise<CopyFindings>;
  private readonly values = new Map<SiteSignal, Promise<Float64Array>>();

  constructor(
    readonly pages: PageSet,
    private readonly linkPass: LinkPass,
    readonly pacer: Pacer,
  ) {}

  links(): Promise<LinkFindings> {
    return this.linkPass.findings();
  }

  copies(): Promise<CopyFindings> {
    return (this.found ??= findDuplicateGroups(this.pages, this.pacer));
  }

  async duplicateGroups(): Promise<Uint32Array> {
    return (await this.copies()).groups;
  }

  valuesOf(signal: SiteSignal): Promise<Float64Array> {
    const values = this.values.get(signal) ?? this.compute(signal);
    this.values.set(signal, values);
    return values;
  }

  /** By the name of the signal. */
  async allValues(): Promise<Map<string, Float64Array>> {
    const columns = new Map<string, Float64Array>();
    for (const signal of SITE_SIGNALS) columns.set(signal.name, await this.valuesOf(signal));
    return columns;
  }

  private async compute(signal: SiteSignal): Promise<Float64Array> {
    const values = await signal.compute(this);
    return new Float64Array(this.pages.size).map((_, page) =>
      Number.isFinite(values[page]) ? values[page] : signal.fallback,
    );
  }
}

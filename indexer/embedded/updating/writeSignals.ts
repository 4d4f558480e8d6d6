import { LinkPass } from '../../signals/links/LinkPass.js';
import { SiteAnalysis } from '../../signals/SiteAnalysis.js';
import type { Pacer } from '../../support/Pacer.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from './IndexDraft.js';
import type { LinkFileWriter, SegmentFindings } from './LinkFileWriter.js';
import type { SegmentPages } from './SegmentPages.js';

/** Writes all that depends on other pages beside each segment. `toMerge` are segments that become one on the way. */
export async function writeSignals(
  draft: IndexDraft,
  pages: SegmentPages,
  files: LinkFileWriter,
  toMerge: Segment[],
  pacer: Pacer,
): Promise<void> {
  const linkPass = new LinkPass(pages, (budget) => draft.spill(budget), pacer);
  try {
    const site = new SiteAnalysis(pages, linkPass, pacer);
    // Finding the groups takes the most memory, so it comes before anything else is held.
    const groups = await site.duplicateGroups();
    const { ranks, adjustedRanks, incoming, isFarmed } = await site.links();
    const signals = await site.allValues();
    const findings = pages.segments.map((segment, bucket): SegmentFindings => {
      const range = [pages.bucketStarts[bucket], pages.bucketStarts[bucket] + segment.size] as const;
      return {
        segment,
        readTexts: () => linkPass.textsInto(bucket),
        isFarmed: isFarmed.subarray(...range),
        ranks: ranks.subarray(...range),
        adjustedRanks: adjustedRanks.subarray(...range),
        incoming: incoming.subarray(...range),
        duplicateGroups: groups.subarray(...range),
        signals: new Map([...signals].map(([name, values]) => [name, values.subarray(...range)])),
      };
    });
    if (toMerge.length > 0) await files.writeMerged(findings.filter(({ segment }) => toMerge.includes(segment)));
    for (const each of findings) if (!toMerge.includes(each.segment)) await files.write(each);
  } finally {
    await linkPass.discard();
  }
}

import { LinkPass } from '../../signals/links/LinkPass.js';
import { SiteAnalysis } from '../../signals/SiteAnalysis.js';
import type { Pacer } from '../../support/Pacer.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from './IndexDraft.js';
import type { LinkFileWriter, SegmentFindings } from './LinkFileWriter.js';
import { LinkTexts } from './LinkTextInverter.js';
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
    const { groups, signals } = await analyse(new SiteAnalysis(pages, linkPass, pacer));
    const { ranks, adjustedRanks, incoming, isFarmed } = await linkPass.findings();
    pages.forgetKeys();
    const findings = pages.segments.map((segment, bucket): SegmentFindings => {
      const range = [pages.bucketStarts[bucket], pages.bucketStarts[bucket] + segment.size] as const;
      return {
        segment,
        surveyTexts: () =>
          new LinkTexts(segment, isFarmed.subarray(...range), linkPass.surveyOf(bucket), (sizes) =>
            linkPass.textsInto(bucket, sizes),
          ),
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

/** What it gives is held while all link files are written, so each signal is as narrow as its values allow. */
async function analyse(site: SiteAnalysis): Promise<{ groups: Uint32Array; signals: SegmentFindings['signals'] }> {
  // Finding the groups takes the most memory, so it comes before anything else is held.
  const groups = await site.duplicateGroups();
  const signals: SegmentFindings['signals'] = new Map();
  for (const [name, values] of await site.allValues())
    signals.set(name, values.every((value) => Object.is(value, value & 0xff)) ? new Uint8Array(values) : values);
  return { groups, signals };
}

import { crc32 } from 'node:zlib';
import type { UrlState } from '../../state/UrlState.js';
import type { Finding } from './Finding.js';

/** Gives a page with no date of its own the one from its feed, which may have been read while the page was fetched. */
export function withFeedDate(finding: Finding, { feedDate }: UrlState): Finding {
  if (feedDate === undefined || finding.kind !== 'page' || finding.version.facts.isDated) return finding;
  const { entry, facts } = finding.version;
  return {
    ...finding,
    version: {
      entry: { ...entry, header: { ...entry.header, feedDate } },
      facts: { ...facts, isDated: true, digest: crc32(String(feedDate), facts.digest) },
    },
  };
}

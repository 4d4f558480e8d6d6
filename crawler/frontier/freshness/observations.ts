import type { Freshness } from '../../state/Freshness.js';
import type { Sighting } from '../../state/Message.js';
import type { UrlState } from '../../state/UrlState.js';

/** So that a page which has gone quiet gives up its place in time. */
const FADING = 0.99;
/** To miss a page that leads to new ones is to miss those too. */
const WEIGHT_OF_NEW_LINKS = 2;

export const lastCheckOf = ({ freshness, page }: UrlState): number | undefined =>
  Math.max(freshness?.checkedAt ?? 0, page?.fetchedAt ?? 0) || undefined;

/** What a sitemap's or feed's date of change adds, in the quick round `round` if there is one. Undefined for nothing. */
export function afterListing(state: UrlState, { changedAt, isFeed }: Sighting, round?: number): Freshness | undefined {
  const { freshness = {} } = state;
  const known = isFeed ? freshness.updated : freshness.lastmod;
  if (changedAt === undefined || (changedAt === known && (isFeed || round === undefined))) return undefined;
  const listed = isFeed ? { ...freshness, updated: changedAt } : { ...freshness, lastmod: changedAt, listedIn: round };
  if (changedAt === known || state.status === 'queued') return listed;
  const checkedAt = lastCheckOf(state) ?? Infinity;
  const isLater = changedAt > checkedAt;
  const wasMetFirst = freshness.announcementWas === 'silent' && !isLater && !state.queued && checkedAt >= (round ?? 0);
  if (known !== undefined && wasMetFirst) return { ...listed, announcementWas: 'right' };
  return known !== undefined || isLater ? { ...listed, isAnnounced: true } : listed;
}

/** What a revisit adds. One that failed says nothing of change. */
export function afterRevisit(before: UrlState, after: UrlState, ledToNew: boolean, now: number): Freshness | undefined {
  if (after.status === 'failed' || after.queued) return undefined;
  const { freshness = {} } = after;
  const { changes = 0, watchedMs = 0, isAnnounced, lastmod } = freshness;
  const hasChanged = contentOf(before) !== contentOf(after) || ![after.status, 'failed'].includes(before.status);
  const unannounced = hasChanged && lastmod !== undefined ? 'silent' : freshness.announcementWas;
  return {
    ...freshness,
    checkedAt: now,
    changes: changes * FADING + (ledToNew ? WEIGHT_OF_NEW_LINKS : Number(hasChanged)),
    watchedMs: Math.round(watchedMs * FADING) + Math.max(0, now - (lastCheckOf(before) ?? now)),
    isAnnounced: undefined,
    announcementWas: isAnnounced ? (hasChanged ? 'right' : 'wrong') : unannounced,
  };
}

const contentOf = ({ page, copyOf, lineage }: UrlState): string | undefined => page?.hash ?? copyOf ?? lineage?.hash;

/** Why a quick round visits a URL. A `probe` tests a sitemap that announces much of its site at once. */
export type PickReason = 'announced' | 'probe' | 'guess';

/** What is known of how a URL changes. A round is named by the time at which it began. */
export interface Freshness {
  /** Its last revisit that got an answer. */
  checkedAt?: number;
  /** The changes that revisits have found in `watchedMs`. Both fade with each revisit. */
  changes?: number;
  watchedMs?: number;
  /** As its sitemap last gave it, in the quick round `listedIn`. */
  lastmod?: number;
  listedIn?: number;
  /** As its feed last gave it. */
  updated?: number;
  /** One of those two has moved since it was last visited. */
  isAnnounced?: boolean;
  /** `silent`: it changed, and its lastmod did not. */
  announcementWas?: 'right' | 'wrong' | 'silent';
  pickedIn?: number;
  pickedAs?: PickReason;
}

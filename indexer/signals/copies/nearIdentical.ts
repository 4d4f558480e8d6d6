import type { Pacer } from '../../support/Pacer.js';
import type { Kinship } from './Kinship.js';
import { areApart } from './PageTraits.js';
import type { KeyRun } from './SparseKeys.js';

/** The share of their word pairs that two near-identical pages have in common. */
const LEAST_LIKENESS = 0.8;
/** Among very many pages with one title, each is compared with only this many that sort near it. */
const MAX_COMPARISONS = 64;

/** Joins the near-identical pages among each of `titles`, a run of pages with one title. */
export async function joinNearIdentical(kinship: Kinship, titles: Iterable<KeyRun>, pacer: Pacer): Promise<void> {
  const { identities } = kinship.traits;
  for (const [, run] of titles) {
    const leaders: { page: number; identity: number }[] = [];
    for (const page of run.toSorted((a, b) => Buffer.compare(kinship.sketchOf(a), kinship.sketchOf(b)))) {
      const identity = identities[page];
      const leader = leaders.find(
        (other) => !areApart(identity, other.identity) && kinship.likeness(page, other.page) >= LEAST_LIKENESS,
      );
      if (leader) {
        kinship.join(page, leader.page);
        leader.identity ||= identity;
      } else if (leaders.push({ page, identity }) > MAX_COMPARISONS) leaders.shift();
      if (pacer.isDue) await pacer.pause();
    }
  }
}

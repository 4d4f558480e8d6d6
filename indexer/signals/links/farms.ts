import { DAMPING, type EdgeRuns } from './pageRank.js';

/** A page that links to no more pages than this is a feeder. The pages of real sites have menus. */
export const FEEDER_LINKS = 4;
/** A page with more feeders than this is farmed. */
const MOST_FEEDERS = 20;
/** All the feeders of a farmed page together give it at most the rank of an average page. */
const FARM_RANK = 1;

export interface FarmReport {
  isFarmed: Uint8Array;
  /** PageRank as it counts in a score: for a farmed page, without most of what its feeders gave. */
  adjustedRanks: Float32Array;
}

/** Finds the pages that very many pages exist only to link to. Such a page loses nothing that it earned elsewhere. */
export function findFarms(ranks: Float32Array, edges: EdgeRuns): FarmReport {
  const feeders = new Uint32Array(ranks.length);
  const fedRanks = new Float64Array(ranks.length);
  for (const run of edges()) {
    for (let at = 0; at < run.length; at += 2 + run[at + 1]) {
      const count = run[at + 1];
      if (count > FEEDER_LINKS) continue;
      for (const target of run.subarray(at + 2, at + 2 + count)) {
        feeders[target]++;
        fedRanks[target] += (ranks[run[at]] * DAMPING) / count;
      }
    }
  }
  const isFarmed = new Uint8Array(ranks.length).map((_, page) => (feeders[page] > MOST_FEEDERS ? 1 : 0));
  const adjustedRanks = ranks.map((rank, page) =>
    isFarmed[page] ? rank - Math.max(0, fedRanks[page] - FARM_RANK) : rank,
  );
  return { isFarmed, adjustedRanks };
}

import type { Pacer } from '../../support/Pacer.js';

export const DAMPING = 0.85;
/** Of the mean change of a rank in one round. The error shrinks by DAMPING each round, so about 100 rounds suffice. */
const TOLERANCE = 1e-7;

/** Runs of numbers: a page, the count of the pages that it links to, and those pages. */
export type EdgeRuns = () => Iterable<Uint32Array>;

/** PageRank with a mean of 1 over the live pages. A page without links shares its rank among all. */
export async function pageRank(isLive: Uint8Array, edges: EdgeRuns, pacer: Pacer): Promise<Float32Array> {
  const liveCount = isLive.reduce((sum, live) => sum + live, 0);
  let ranks = new Float64Array(isLive);
  let next = new Float64Array(isLive.length);
  for (let change = Infinity; change > TOLERANCE * liveCount;) {
    next.fill(0);
    let passedOn = 0;
    for (const run of edges()) {
      passedOn += spread(run, ranks, next);
      await pacer.pause();
    }
    const share = (liveCount - passedOn) / liveCount;
    change = 0;
    for (let page = 0; page < next.length; page++) {
      if (isLive[page]) change += Math.abs((next[page] += share) - ranks[page]);
    }
    [ranks, next] = [next, ranks];
  }
  // Single precision also hides the rounding that depends on the order of the pages.
  return new Float32Array(ranks);
}

/** Gives the rank that went along links. */
function spread(run: Uint32Array, ranks: Float64Array, next: Float64Array): number {
  let passedOn = 0;
  for (let at = 0; at < run.length;) {
    const given = ranks[run[at++]] * DAMPING;
    const count = run[at++];
    const share = given / count;
    for (const end = at + count; at < end; at++) next[run[at]] += share;
    passedOn += given;
  }
  return passedOn;
}

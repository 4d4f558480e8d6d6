import { DamagedDataError, ServiceError } from '../../common/index.js';
import type { IndexTeller } from '../../crawler/index.js';
import type { PageFacts } from '../../indexer/index.js';
import { formatCount, formatNumber } from './counts.js';

/** Puts what an index knows of a page into the words of `why`. */
export function indexTeller(
  readFacts: (key: string) => PageFacts | undefined | Promise<PageFacts | undefined>,
): IndexTeller {
  return async (key, sequence) => {
    let facts;
    try {
      facts = await readFacts(key);
    } catch (error) {
      if (error instanceof DamagedDataError || error instanceof ServiceError)
        return { isIndexed: false, story: [error.message] };
      throw error;
    }
    if (!facts || facts.isAlias) return { isIndexed: false, story: ['It is stored, but not indexed yet. Run index.'] };
    const { title, rank } = facts;
    const story = [
      `It is indexed${title === '' ? '' : ` as "${title}"`}.`,
      rank
        ? `Its PageRank is ${rank.pageRank.toFixed(2)}, where the mean is 1: place ${formatNumber(rank.place)} of ${formatNumber(rank.of)}, with links from ${formatCount(rank.incomingLinks, 'page')}.`
        : 'It has the default rank until the next link pass.',
    ];
    if (facts.sequence !== sequence) story.push('The index holds an older version of it. Run index.');
    return { isIndexed: true, story };
  };
}

import {
  DamagedDataError,
  type DataFolder,
  type OperatorReports,
  PageLogReader,
  type Status,
  type UrlStory,
} from '../../common/index.js';
import { type IndexTeller, readCrawlStatus, UrlNarrator } from '../../crawler/index.js';
import { readIndexFacts, readPageFacts } from '../../indexer/index.js';
import { formatCount, formatNumber } from '../cli/format.js';

/** Joins what the crawler and the indexer know of a data folder. */
export class FolderReports implements OperatorReports {
  constructor(private readonly root: DataFolder) {}

  status(): Promise<Status> {
    return new Promise((resolve) => resolve(readStatus(this.root.current())));
  }

  why(url: string): Promise<UrlStory> {
    const data = this.root.current();
    return new UrlNarrator(data, (key, sequence) => tellIndex(data, key, sequence)).tell(url);
  }
}

function readStatus(data: DataFolder): Status {
  const facts = readIndexFacts(data);
  const position = new PageLogReader(data).position();
  const crawl = readCrawlStatus(data)?.status ?? null;
  const common = { isManual: data.holdsManual, storeBytes: position?.bytes ?? 0, crawl };
  if (!facts) return { ...common, index: null };
  const { logId, sequence, ...index } = facts;
  return {
    ...common,
    index: { ...index, lag: (position?.lastSequence ?? 0) - (logId === position?.id ? sequence : 0) },
  };
}

function tellIndex(data: DataFolder, key: string, sequence: number): ReturnType<IndexTeller> {
  let facts;
  try {
    facts = readPageFacts(data, key);
  } catch (error) {
    if (error instanceof DamagedDataError) return { isIndexed: false, story: [error.message] };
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
}

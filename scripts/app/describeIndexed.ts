import { DamagedDataError, type PageRole, readCustomValue, ServiceError } from '../../common/index.js';
import type { IndexTeller } from '../../crawler/index.js';
import { Currency, type PageFacts } from '../../indexer/index.js';
import { formatCount, formatNumber } from './counts.js';

const ROLES: Record<PageRole, string> = {
  listing: 'It looks like a listing of other pages, so it ranks lower unless a query names it.',
  contents: 'It is mostly links, so it ranks a little lower unless a query names it.',
  rendering: 'Its address is that of an old revision or a special view of a page, so it ranks lower.',
  missing: 'It seems to say that there is no such page, so it is found only by a query about that, or with fold=false.',
};
const OVERRULING = 'If that is wrong, give it a rule with "boost": 1.';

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
      ...describeGuesses(facts),
    ];
    if (facts.sequence !== sequence) story.push('The index holds an older version of it. Run index.');
    return { isIndexed: true, isCurrent: facts.sequence === sequence, story };
  };
}

function describeGuesses({ fields, currency, copies }: PageFacts): string[] {
  const { role, version, custom, sharedTitle } = fields.keywords;
  const name = version ? `version ${version[0]}` : 'the unnumbered version';
  return [
    sharedTitle && `It goes by its heading, since its title, "${sharedTitle[0]}", is not its own.`,
    role && `${ROLES[role[0] as PageRole]} ${OVERRULING}`,
    currency === Currency.current && `It is in ${name} of a manual, which is taken for the current one.`,
    currency === Currency.superseded &&
      `It is in ${name} of a manual, which is not the current one, so it ranks lower. To prefer it, give it a rule with a boost above 1.`,
    copies > 0 &&
      `It makes one result with ${formatCount(copies, 'other page')}, as a copy, version or translation. fold=false shows each.`,
    custom && `Its fields: ${custom.map((value) => readCustomValue(value).join(' is ')).join('; ')}.`,
  ].filter((line) => typeof line === 'string');
}

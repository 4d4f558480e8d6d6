import { guessLanguage } from '../../common/index.js';
import type { IndexQuery, Match, Sort } from '../retrieval/SearchIndex.js';
import { narrowed } from './boost.js';
import { type Intent, versionMatch } from './intent.js';
import type { Hit, Search } from './Search.js';

const BY_PRECEDENCE: Sort = { field: 'precedence', descending: false };
/** If a translation scores less than this share of the best one, the query is not in its language. */
const LEAST_SHARE_OF_TRANSLATION = 0.6;

const languageMatch = (filter: string): Match => ({ kind: 'keyword', name: 'language', filter });

/**
 * A duplicate group ranks by its best match, but shows the page that the searcher wants: of those that match, the one
 * in the version and the language of the query, and otherwise the current, real page.
 */
export async function represent(hits: Hit[], query: IndexQuery, intent: Intent, search: Search): Promise<Hit[]> {
  const { request, context, rules } = search;
  const open = new Map(hits.filter((hit) => hit.groupMatches > 1).map((hit) => [hit.duplicateGroup, hit]));
  if (open.size === 0) return hits;
  const chosen = new Map<Hit, Hit>();

  const choose = async (among: Hit[], filters: (Match | undefined)[], trustsLanguage = false): Promise<void> => {
    const groups = among.map(({ duplicateGroup }) => duplicateGroup);
    if (groups.length === 0) return;
    const members = narrowed(query, { kind: 'groups', groups }, ...filters);
    const { candidates } = await context.retrieve(members, groups.length, 0, { sortBy: BY_PRECEDENCE });
    for (const member of candidates) {
      const best = open.get(member.duplicateGroup) as Hit;
      const score = member.score * (best.boost ?? 1);
      const isForeign = member.language !== best.language && score < best.score * LEAST_SHARE_OF_TRANSLATION;
      if (isForeign && !trustsLanguage) continue;
      open.delete(member.duplicateGroup);
      // The hit has its place through its host or its date.
      if ((request.group && member.host !== best.host) || (request.sort === 'date' && member.date !== best.date))
        continue;
      if (member.id !== best.id) chosen.set(best, standIn(best, member, score));
    }
  };
  const chooseByLanguage = async (isAmong: (hit: Hit) => boolean, filter?: Match): Promise<void> => {
    const left = (): Hit[] => [...open.values()].filter(isAmong);
    const asked = guessLanguage(request.query);
    if (asked) await choose(left(), [filter, languageMatch(asked)], true);
    await choose(left(), [filter]);
    for (const language of new Set(left().map((hit) => hit.language)))
      await choose(
        left().filter((hit) => hit.language === language),
        [filter, languageMatch(language)],
      );
  };

  if (intent.version) await chooseByLanguage(() => true, versionMatch(intent.version));
  // The owner's boost has decided between pages that have different ones.
  for (const boost of new Set([...open.values()].map((hit) => hit.boost)))
    await chooseByLanguage((hit) => hit.boost === boost, boost === undefined ? undefined : rules.boosts.get(boost));
  return hits.map((hit) => chosen.get(hit) ?? hit);
}

function standIn(best: Hit, member: Hit, ownScore: number): Hit {
  const { score, groupMatches, hostResults, boost } = best;
  const adjustments = [
    { name: "owner's boost", score: ownScore - member.score },
    { name: 'its best copy', score: score - ownScore },
  ].filter((each) => each.score !== 0);
  return { ...member, score, groupMatches, hostResults, boost, adjustments, meaning: best.meaning };
}

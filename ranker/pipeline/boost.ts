import { allOf } from '../query/itemMatches.js';
import { type IndexQuery, type Match, MAX_RESULTS, type Retrieval } from '../retrieval/SearchIndex.js';
import { adjust, bestFirst } from './adjust.js';
import { sortOf } from './dates.js';
import { countedFields } from './facets.js';
import type { Hit, Search } from './Search.js';

export const narrowed = (query: IndexQuery, ...filters: (Match | undefined)[]): IndexQuery => ({
  ...query,
  match: allOf([query.match, ...filters.filter((filter) => filter !== undefined)]),
});

/**
 * Retrieves the best candidates by their scores times the owner's boosts. The pages of each factor are retrieved
 * apart, so that a boost can lift a page from any depth, and buried pages crowd out no others.
 */
export async function retrieveBoosted(query: IndexQuery, limit: number, search: Search): Promise<Retrieval> {
  const { request, context, rules } = search;
  const { group: groupsByHost } = request;
  const [countBy, sortBy] = [countedFields(request), sortOf(request)];
  if (rules.boosts.size === 0 || sortBy)
    return context.retrieve(query, limit, MAX_RESULTS, { groupsByHost, countBy, sortBy });

  const counted = { groupsByHost, countBy: groupsByHost ? [...countBy, 'host'] : countBy };
  const all = await context.retrieve(query, 1, MAX_RESULTS, counted);
  const hits: Hit[] = [];
  for (const [boost, pages] of all.total > 0 ? rules.boosts : []) {
    const { candidates } = await context.retrieve(narrowed(query, pages), limit, 0, { groupsByHost });
    for (const hit of candidates) hits.push(adjust({ ...hit, boost }, "owner's boost", hit.score * boost));
  }
  // Each retrieval has counted only its own share of a duplicate group or a host.
  const groups = request.fold ? [...new Set(hits.flatMap(({ duplicateGroup }) => duplicateGroup || []))] : [];
  const whole =
    groups.length > 0 && (await context.retrieve(narrowed(query, { kind: 'groups', groups }), groups.length, 0));
  const matches = new Map((whole ? whole.candidates : []).map((each) => [each.duplicateGroup, each.groupMatches]));
  const seen = new Set<number>();
  const candidates = bestFirst(hits).filter(
    ({ duplicateGroup: group }) => !request.fold || group === 0 || seen.size < seen.add(group).size,
  );
  for (const hit of candidates) {
    hit.groupMatches = matches.get(hit.duplicateGroup) ?? hit.groupMatches;
    if (groupsByHost) hit.hostResults = all.counts[countBy.length].get(hit.host) ?? hit.hostResults;
  }
  return { ...all, candidates: candidates.length > 0 ? candidates : all.candidates };
}

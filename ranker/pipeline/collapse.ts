import type { Hit } from './Search.js';

/** Keeps the first page of each duplicate group and then, when grouping, the first that is left of each host. */
export function collapse(hits: Hit[], groupsByHost: boolean, folds = true): Hit[] {
  const groups = new Set<number>();
  const hosts = new Set<string>();
  const kept: Hit[] = [];
  for (const hit of hits) {
    if (groups.has(hit.duplicateGroup)) continue;
    if (folds && hit.duplicateGroup !== 0) groups.add(hit.duplicateGroup);
    if (hosts.has(hit.host)) continue;
    if (groupsByHost) hosts.add(hit.host);
    hit.duplicates = hit.groupMatches - 1;
    hit.moreFromHost = groupsByHost ? hit.hostResults - 1 : 0;
    kept.push(hit);
  }
  return kept;
}

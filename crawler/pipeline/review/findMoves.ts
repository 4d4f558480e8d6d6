import { setTimeout as sleep } from 'node:timers/promises';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { StoredPage } from '../../state/UrlState.js';
import type { CaseExaminer } from './CaseExaminer.js';
import type { Case } from './judgeSite.js';

const CANDIDATES_FOR_EACH_NAME = 3;
const POLL_MS = 100;
const LONGEST_STALL_MS = 20_000;
const NAMES_AT_ONCE = 500;

/** A page that moves keeps its title or the end of its address, or both. */
function namesOf(key: string, { titleChecksum }: StoredPage): (string | number)[] {
  const lastWords = /([^/=]+?)(?:\/index)?(?:\.\w{2,5})?\/?$/.exec(key.slice(-200))?.[1];
  return [titleChecksum, lastWords ?? key];
}

/**
 * Marks the pages that are gone from their URLs, but whose own content a newer page has. It reads every URL's state,
 * so it is only for a refresh that would otherwise hold back.
 */
export async function findMoves(store: CrawlStore, examiner: CaseExaminer, gone: readonly Case[]): Promise<void> {
  const candidates = new Map<string | number, [key: string, page: StoredPage][]>();
  for (const { key, old } of gone) for (const name of namesOf(key, old)) candidates.set(name, []);
  const lastStored = gone.reduce((last, { old }) => Math.max(last, old.sequence), 0);
  await store.forEachUrl((key, { page, status }) => {
    if (!page || status !== 'stored' || page.sequence <= lastStored) return;
    for (const name of namesOf(key, page)) {
      const named = candidates.get(name);
      if (named && named.length < CANDIDATES_FOR_EACH_NAME) named.push([key, page]);
    }
  });
  await untilStored(store, [...candidates.values()].flat());
  // An error page that lists a little of everything is no new home for more than one page.
  const taken = new Set<string>();
  for (const found of gone) {
    for (const [key, page] of namesOf(found.key, found.old).flatMap((name) => candidates.get(name) ?? [])) {
      if (found.hasMoved || taken.has(key)) continue;
      found.hasMoved = await examiner.hasMovedTo(found, key, page);
      if (found.hasMoved) taken.add(key);
    }
  }
}

/** A cluster's newest pages may still be on their way to its store. */
async function untilStored({ pages }: CrawlStore, wanted: [key: string, page: StoredPage][]): Promise<void> {
  for (let start = 0; start < wanted.length; start += NAMES_AT_ONCE) {
    const names = wanted.slice(start, start + NAMES_AT_ONCE).map(([key, { sequence }]) => ({ key, sequence }));
    const deadline = performance.now() + LONGEST_STALL_MS;
    while ((await pages.lacking(names)).size > 0) {
      if (performance.now() > deadline) return;
      await sleep(POLL_MS);
    }
  }
}

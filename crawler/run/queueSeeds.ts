import { errorCode, urlKey } from '../../common/index.js';
import { FolderFetcher } from '../fetch/FolderFetcher.js';
import type { Seed } from '../state/CrawlPlan.js';
import { seedFailure } from '../report/CrawlSummary.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { Admission } from '../frontier/Admission.js';

/** Queues the seeds that have given no page yet, and the files of seed folders. Resolves to the seeds that this run tries. */
export async function queueSeeds(store: CrawlStore, admission: Admission): Promise<Seed[]> {
  const tried = [];
  for (const seed of store.plan.seeds.filter(({ joined }) => !joined)) {
    const isListed = seed.folder !== undefined && (await listFolder(seed.folder, seed.url, admission));
    if (isListed) continue;
    admission.admit(seed.url, { depth: 0 });
    if (seed.route) admission.admit(seed.url + seed.route, { depth: 0 });
    const key = urlKey(seed.url);
    const state = store.urls.get(key);
    if (!state || state.status === 'removed') continue;
    if (state.queued || seed.folder !== undefined || seedFailure(seed, store.urls)) {
      admission.requeue(key, state);
      tried.push(seed);
    }
  }
  return tried;
}

/** A folder that cannot be read is left to fail like a site that is down. */
async function listFolder(folder: string, url: string, admission: Admission): Promise<boolean> {
  try {
    for await (const page of new FolderFetcher(folder, url).pageUrls()) admission.admit(page, { depth: 0 });
    return true;
  } catch (error) {
    if (errorCode(error)?.startsWith('E')) return false;
    throw error;
  }
}

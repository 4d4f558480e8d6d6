import type { ContentSelectors, DataFolder } from '../../../common/index.js';
import { fingerprintOf, manifestFile, selectorsOf } from '../format/manifest.js';

/**
 * If another version of Dowser built the index, gives the selectors that it was built with, for a rebuild that keeps
 * them. Undefined if the index is current, or there is none.
 */
export function outdatedIndex(data: DataFolder): ContentSelectors | undefined {
  const manifest = manifestFile(data).read();
  if (!manifest) return undefined;
  const selectors = selectorsOf(manifest);
  return manifest.fingerprint === fingerprintOf(selectors) ? undefined : selectors;
}

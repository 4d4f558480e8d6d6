import type { Pacer } from '../../support/Pacer.js';
import type { PageSet } from '../PageSet.js';
import { Kinship, sharedRuns } from './Kinship.js';
import { joinNearIdentical } from './nearIdentical.js';
import { PageTraits, Trait } from './PageTraits.js';
import { joinRenderings } from './renderings.js';
import type { KeyRun } from './SparseKeys.js';
import { joinTranslations } from './translations.js';
import { VersionFinder } from './versions.js';

export interface CopyFindings {
  /** For each page, a number from 1 up that it shares with its copies, versions and translations, or 0. */
  groups: Uint32Array;
  /** For each page, a value of `Currency`. */
  currencies: Uint8Array;
}

/** Finds the pages that are one page to a searcher. What it finds depends on no layout of the index. */
export async function findDuplicateGroups(pages: PageSet, pacer: Pacer): Promise<CopyFindings> {
  const traits = await PageTraits.read(pages, pacer);
  const hasRenderings = traits.bits.some((bits) => bits & (Trait.rendering | Trait.otherType));
  const [titles, versions] = [sharedRuns(traits.titles, pages.keys), traits.unversioned.runs(pages.keys)];
  const namesakes = hasRenderings ? sharedRuns(traits.names, pages.keys) : [];
  const kinship = new Kinship(traits);
  await kinship.readSketches(comparedPages(traits, [titles, namesakes]));

  await joinNearIdentical(kinship, titles, pacer);
  joinRenderings(kinship, namesakes);
  await pacer.pause();
  joinTranslations(kinship);
  await pacer.pause();
  const currencies = new VersionFinder(kinship, versions).run();
  return { groups: kinship.groups(), currencies };
}

function comparedPages(traits: PageTraits, allRuns: Iterable<KeyRun>[]): Uint8Array {
  const isCompared = new Uint8Array(traits.pages.size);
  for (const runs of allRuns) for (const [, run] of runs) for (const page of run) isCompared[page] = 1;
  for (const keys of [traits.canonicals, traits.originals, traits.unversioned]) {
    keys.forEach((page, key) => {
      const other = traits.find(key);
      isCompared[page] = 1;
      if (other >= 0) isCompared[other] = 1;
    });
  }
  return isCompared;
}

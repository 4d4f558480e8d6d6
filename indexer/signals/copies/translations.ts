import type { Kinship } from './Kinship.js';

/** Joins the pages that name each other as translations, and those whose addresses differ only in their language. */
export function joinTranslations(kinship: Kinship): void {
  const { traits } = kinship;
  const { languages, untranslated, translations, pages } = traits;
  const joinAll = (run: number[]): void => {
    for (const isPrivate of [0, 1]) {
      const own = run.filter((page) => pages.isPrivate[page] === isPrivate);
      if (own.some((page) => languages[page] !== languages[own[0]])) for (const page of own) kinship.join(page, own[0]);
    }
  };
  for (const [, run] of translations.runs(pages.keys)) joinAll([...run]);
  for (const [key, run] of untranslated.runs(pages.keys)) {
    const unmarked = traits.find(key);
    // A page at the plain address may only offer the choice. If it is in a language of the others, that is likely.
    const isOriginal = unmarked >= 0 && run.every((page) => languages[page] !== languages[unmarked]);
    joinAll(isOriginal ? [...run, unmarked] : [...run]);
  }
}

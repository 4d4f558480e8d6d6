import { originOf, targetOf } from '../normalise.js';

/** The words by which addresses, titles and queries call a page that lists others. */
export const LISTING_WORD =
  /^(?:tag(?:s|ged)?|categor(?:y|ies|ia|ie)|kategorien?|topics?|labels?|archives?|archiv|authors?|taxonomy|schlagwort)$/i;

const NEXT_IN_PATH = /(?<=\/)(?:page|seite|pagina)[/-]?(\d+)(?:\/|\.\w+)?$/i;
const NEXT_IN_QUERY = /(?<=[?&])(?:page|paged|pg|start|offset|ofs)=(\d+)(?:&|$)/i;
const PERIOD = /\/(?:19|20)\d\d(?:\/\d\d?){0,2}\/?$/;

/** For an address such as `/news/page/7`: the number, and the address that the first page would have. */
export function continuationOf(url: string): { number: number; firstUrl: string } | undefined {
  const target = targetOf(url);
  const found = NEXT_IN_PATH.exec(target) ?? NEXT_IN_QUERY.exec(target);
  if (!found) return undefined;
  const first = target.slice(0, found.index) + target.slice(found.index + found[0].length);
  return { number: Number(found[1]), firstUrl: originOf(url) + first.replace(/[?&]$/, '') };
}

/** Whether it is like the address of a tag, a category or a month. Only the page can show that it is one. */
export function isArchiveAddress(url: string): boolean {
  const target = targetOf(url);
  return PERIOD.test(target) || target.split(/[/?&=:.]|%3a/i).some((name) => LISTING_WORD.test(name));
}

import {
  continuationOf,
  type DocumentUnits,
  isArchiveAddress,
  originOf,
  type PageRole,
  renderingOf,
} from '../../../common/index.js';
import type { Lines } from '../../support/Lines.js';
import { isMissingPage } from './missingPages.js';
import type { PageLayout } from './pageLayout.js';

/** How much of a page's text must be entries for other pages, with and without a hint from its address. */
const LISTED_SHARE = { hinted: 0.5, teasers: 0.7, links: 0.7 };
const LEAST_ENTRIES = 3;
/** A shorter link is a name or a button, and not the title of an entry. */
const LEAST_ENTRY_LENGTH = 10;
const SUMMARY_LENGTH = 400;
/** No more than a label, once the list itself has been taken for a menu. */
const LABEL_LENGTH = 120;
const CHECKED_TEASERS = 3;

const COMMIT_HASH = /[/=][\da-f]{40}(?![\da-z])/;
const CHANGE_VIEW = /[/=](?:commits?|commitdiff|diff|patch|changeset|compare)(?:[/?;&]|$)/;
const REPOSITORY_VIEW = new RegExp(`${CHANGE_VIEW.source}|[/=](?:tree|blob|src|raw|plain|blame|log|history)[/?;&]`);
const DIFF_HUNK = /@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@/;

/** Guesses whether a page is something other than an answer, from its address and the shape of its content. */
export function pageRole(url: string, page: DocumentUnits, { lines, content }: PageLayout): PageRole | undefined {
  const { blocks, metadata } = page;
  const lengthOf = (line: number): number => lines.ends[line] - lines.starts[line];
  let [length, linked, links] = [0, 0, 0];
  const headings: number[] = [];
  for (const line of content) {
    const isHeading = blocks.headingLevel(line) > 0;
    if (isHeading) headings.push(line);
    else length += lengthOf(line);
    if (!isHeading && blocks.isLink(line)) [linked, links] = [linked + lengthOf(line), links + 1];
  }
  // The first heading may be the site's name. Among more than two, a later one is just a section.
  const names = [metadata.title, ...headings.slice(0, headings.length > 2 ? 1 : 2).map((line) => lines.at(line))];
  const ownLines = (): string[] => content.filter((line) => !blocks.isLink(line)).map((line) => lines.at(line));
  if (metadata.type === 'html' && isMissingPage(url, names, ownLines, length - linked)) return 'missing';
  if (renderingOf(url)?.isSure || showsRevision(url, blocks.text)) return 'rendering';

  const teasers = teasersOf(url, page, lines, headings);
  const teased = teasers.size > 0 ? lengthUnder(teasers, page, lines, content) : 0;
  if (teasers.size >= LEAST_ENTRIES && teased >= length * LISTED_SHARE.teasers) return 'listing';
  if (isArchiveAddress(url) || continuationOf(url)) {
    const listed = Math.max(teased, lengthOfEntries(page, lines, content));
    const isOnlyLabel = length - linked < LABEL_LENGTH && lists(page, content);
    if (isOnlyLabel || (listed > 0 && listed >= length * LISTED_SHARE.hinted)) return 'listing';
  }
  return links >= LEAST_ENTRIES && linked >= length * LISTED_SHARE.links ? 'contents' : undefined;
}

/** A page about one change to some files, or a file as it was then. A guide to such things has another address. */
function showsRevision(url: string, text: string): boolean {
  return COMMIT_HASH.test(url) ? REPOSITORY_VIEW.test(url) : CHANGE_VIEW.test(url) && DIFF_HUNK.test(text);
}

const lists = ({ blocks }: DocumentUnits, content: number[]): boolean => content.some((line) => blocks.isLink(line));

/** The headings that lead to other pages of the site. A post's own heading may be a link too. */
function teasersOf(
  url: string,
  { blocks, metadata, linkList }: DocumentUnits,
  lines: Lines,
  headings: number[],
): Set<number> {
  const teasers = headings.filter((line) => blocks.isLink(line) && !metadata.title.startsWith(lines.at(line)));
  if (teasers.length === 0) return new Set();
  const links = linkList.toString();
  const staysOnSite = (line: number): boolean => {
    const text = links.indexOf(lines.at(line));
    if (text < 0) return false;
    const urlEnd = links.lastIndexOf('\t', text);
    return links.startsWith(`${originOf(url)}/`, links.lastIndexOf('\t', urlEnd - 1) + 1);
  };
  return new Set(teasers.slice(0, CHECKED_TEASERS).some(staysOnSite) ? teasers : []);
}

function lengthUnder(teasers: Set<number>, { blocks }: DocumentUnits, lines: Lines, content: number[]): number {
  let [length, openLevel] = [0, 0];
  for (const line of content) {
    const level = blocks.headingLevel(line);
    if (teasers.has(line)) openLevel = level;
    else if (level > 0 && level <= openLevel) openLevel = 0;
    if (openLevel > 0) length += lines.ends[line] - lines.starts[line];
  }
  return length;
}

/** Of the lines that are links, and of a summary after each. */
function lengthOfEntries({ blocks }: DocumentUnits, lines: Lines, content: number[]): number {
  let [length, room, entries] = [0, 0, 0];
  for (const line of content) {
    const own = lines.ends[line] - lines.starts[line];
    if (blocks.isLink(line) && own >= LEAST_ENTRY_LENGTH) [room, entries] = [own + SUMMARY_LENGTH, entries + 1];
    length += Math.min(own, room);
    room = Math.max(0, room - own);
  }
  return entries >= LEAST_ENTRIES ? length : 0;
}

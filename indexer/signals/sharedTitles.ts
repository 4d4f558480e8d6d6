/** A title that many pages of a site share says nothing of any of them, so each goes by its own heading. */
import { clip, type DocumentUnits, hashText } from '../../common/index.js';
import type { Lines } from '../support/Lines.js';

/** What editors and frameworks call a new page. */
const PLACEHOLDER =
  /^(?:untitled(?: document| page)?|new (?:page|document)|document|no title|page title|title|insert title here|unbenanntes dokument|document sans (?:nom|titre)|documento sin título|无标题文档|無題ドキュメント)[ -]?\d*$/i;
/** So many different headings under one title show that it is not their own. */
const LEAST_HEADINGS = 3;
/** With this share of a site's pages, a title is the site's name, and a heading that repeats it is a logo. */
const SITE_NAME_SHARE = 0.75;
const KEPT_HEADINGS = 8;
const MAX_TITLE_LENGTH = 200;

/** Stands for a shared title in a template, where the hashes of lines are never negative. */
export const titleMark = (title: string): number => -1 - hashText(title);
export const isTitleMark = (hash: number): boolean => hash < 0;

export interface TitledPage {
  title: number;
  /** The most prominent first. */
  headings: { hash: number; isInTitle: boolean }[];
}

export function titledPage(page: DocumentUnits, lines: Lines): TitledPage {
  const { title } = page.metadata;
  const headings = headingsOf(page, lines).map((text) => ({ hash: hashText(text), isInTitle: title.includes(text) }));
  return { title: titleMark(title), headings };
}

/** The marks of the titles that these pages of one site share. */
export function sharedTitles(pages: TitledPage[], template: ReadonlySet<number>): number[] {
  return [...new Set(pages.map(({ title }) => title))].filter((title) => {
    const sharing = pages.filter((page) => page.title === title);
    const isSiteName = sharing.length >= pages.length * SITE_NAME_SHARE;
    const own = sharing.flatMap(({ headings }) => {
      const first = headings.find(({ hash, isInTitle }) => !template.has(hash) && !(isInTitle && isSiteName));
      return first && !first.isInTitle ? [first.hash] : [];
    });
    return new Set(own).size >= LEAST_HEADINGS;
  });
}

/** The title that a page is indexed and shown under. */
export function ownTitle(page: DocumentUnits, lines: Lines, template: ReadonlySet<number>): string {
  const { title } = page.metadata;
  if (!template.has(titleMark(title)) && !PLACEHOLDER.test(title)) return title;
  const heading = headingsOf(page, lines).find((text) => !template.has(hashText(text)) && !title.includes(text));
  return heading === undefined ? title : clip(heading, MAX_TITLE_LENGTH);
}

/** A page's first heading often stands in a header, which looks like boilerplate. */
function headingsOf({ blocks }: DocumentUnits, lines: Lines): string[] {
  const headings: [rank: number, line: number][] = [];
  for (let line = 0; line < lines.count; line++) {
    const level = blocks.headingLevel(line);
    if (level > 0 && !blocks.isBoilerplate(line)) headings.push([level, line]);
    else if (level === 1) headings.push([1.5, line]);
  }
  return headings
    .sort(([a], [b]) => a - b)
    .slice(0, KEPT_HEADINGS)
    .map(([, line]) => lines.at(line));
}

/** Finds out what became of a page's own content: the part of its text that it does not share with the rest of its site. */
import { unescape } from 'node:querystring';
import { crc32 } from 'node:zlib';
import { type ParsedDocument, targetOf } from '../../../common/index.js';
import type { Replacement } from '../../state/Proposal.js';
import type { PageFacts } from '../../state/UrlState.js';
import { demandsSignIn, isProse, mentionsSignIn } from '../parse/signIn.js';

/** With this share of its own lines or words left, a page is still there. */
const KEPT_SHARE = 0.25;
/** Only a cost is spared by it: a longer page that has lost its own content is still found out. */
const MAX_ERROR_PAGE_TEXT = 20_000;
const WORD = /[\p{L}\p{M}]+|\d+/gu;
/** What differs from one showing of an error page to the next: addresses, labelled and random ids, times and dates. */
const VOLATILE = [
  /\S*(?:\/|%2f)\S*/gi,
  /(?<=\b(?:id|ref|reference|request|trace|incident|ticket|token|code)\b[\s:#=]{1,4})(?!(?:id|number)\b)\S+/gi,
  /(?<![\w-])(?:[\da-f-]{8,}|\w*(?:\d[a-z]+\d|[a-z]\d+[a-z]|\d{5})[\w-]*)(?![\w-])/gi,
  /\d+(?:[-:.]\d+)+/g,
];
const NUMBER = /(?<![\p{L}\d])\d+/gu;
/** Looking for ids takes time that grows faster than a word does. */
const OVERLONG_WORD = /\S{200,}/g;

export interface Version {
  document: ParsedDocument;
  facts: PageFacts;
}

export const linesOf = ({ blocks }: ParsedDocument): string[] => (blocks.text === '' ? [] : blocks.text.split('\n'));

/**
 * Undefined if the page's own content is plainly still there. `template` has the lines that other pages of the site had, and
 * `newTemplate` those of another page as it is now, after what may be a redesign.
 */
export function findReplacement(
  url: string,
  old: Version,
  shown: Version,
  template: ReadonlySet<string>,
  newTemplate: ReadonlySet<string>,
): Replacement | undefined {
  const [oldLines, newLines] = [linesOf(old.document), linesOf(shown.document)];
  const names = namesOf(old.document, oldLines);
  const content = oldLines.filter((_, line) => !old.document.blocks.isBoilerplate(line));
  const unshared = content.filter((line) => !template.has(line));
  // An error page may keep the heading and the breadcrumbs.
  const own = firstWithAny(
    unshared.filter((line) => !isEcho(line, names)),
    unshared,
    content,
  );
  const [had, has] = [new Set(oldLines), new Set(newLines)];
  const isOnlyName = own.every((line) => isEcho(line, names));
  const keptLength = lengthOf(own.filter((line) => has.has(line)));
  const { title, blocks } = shown.document;
  const wholeHash = (): number => crc32(stableText(newLines, url, names) || title);
  if (!isOnlyName && keptLength > KEPT_SHARE * lengthOf(own)) {
    if (keptLength === lengthOf(own) || blocks.text.length > MAX_ERROR_PAGE_TEXT) return undefined;
    // What is left may be a footer that no other page has. The review sees if other pages have come to show the same.
    const hash = wholeHash();
    const hasNewForm = shown.facts.hasPasswordField === true && !old.facts.hasPasswordField;
    const asksForLogin = hasNewForm || newLines.some((line) => !had.has(line) && demandsSignIn(line));
    return { softErrorHashes: [hash, hash], keepsOwnWords: true, asksForLogin, hasProse: true };
  }

  const isAdded = (line: string): boolean => !had.has(line) && !template.has(line);
  const added = newLines.filter(isAdded);
  const addedText = stableText(added, url, names);
  const lostText = stableText(
    own.filter((line) => !has.has(line)),
    url,
    names,
  );
  // Only numbers have changed, as on a page of scores or prices.
  if (addedText === lostText && (addedText !== '' || added.length === 0 || keptLength > 0)) return undefined;
  const addedContent = newLines.filter(
    (text, line) => isAdded(text) && !newTemplate.has(text) && !blocks.isBoilerplate(line),
  );
  return {
    softErrorHashes: [wholeHash(), crc32(newLines.length > 0 ? addedText : title)],
    keepsOwnWords: keptShareOfWords(own, newLines, names, template) > KEPT_SHARE,
    asksForLogin: asksForLogin(old.facts, shown.facts, addedContent),
    // A demand to sign in may come with long terms of use.
    hasProse: isProse(addedContent.map(({ length }) => length)) && !addedContent.some(demandsSignIn),
  };
}

function asksForLogin(old: PageFacts, shown: PageFacts, addedContent: string[]): boolean {
  if ((shown.hasPasswordField && !old.hasPasswordField) || (shown.saysSignIn && !old.saysSignIn)) return true;
  // The labels of a form in the header or in a closed dialog say nothing about this page.
  return !shown.hasHiddenPasswordField && addedContent.some(mentionsSignIn);
}

/** The title and the first heading. */
function namesOf({ title, blocks }: ParsedDocument, lines: string[]): string[] {
  const heading = lines.find((_, line) => blocks.headingLevel(line) > 0 && !blocks.isBoilerplate(line));
  return [title, heading ?? ''].filter(Boolean);
}

const isEcho = (line: string, names: string[]): boolean => names.some((name) => line.endsWith(name));

function keptShareOfWords(own: string[], shown: string[], names: string[], template: ReadonlySet<string>): number {
  const words = [...wordsOf(own)];
  const [shared, named] = [wordsOf([...template]), wordsOf(names)];
  const unshared = words.filter((word) => !shared.has(word));
  const telling = firstWithAny(
    unshared.filter((word) => !named.has(word)),
    unshared,
    words,
  );
  const present = wordsOf(shown.filter((line) => !template.has(line)).map(withoutVolatile));
  return telling.filter((word) => present.has(word)).length / Math.max(telling.length, 1);
}

/** The same for every page that shows one error page, although it may name the page that was asked for. */
function stableText(lines: string[], url: string, names: string[]): string {
  const echoes = [...names, unescape(targetOf(url).slice(1))].filter((echo) => /\W/.test(echo) || echo.length > 3);
  return lines
    .map((line) => withoutVolatile(echoes.reduce((text, echo) => text.replaceAll(echo, ' '), withoutVolatile(line))))
    .flatMap((line) => line.replace(NUMBER, ' ').toLowerCase().match(WORD) ?? [])
    .join(' ');
}

const withoutVolatile = (line: string): string =>
  VOLATILE.reduce(
    (text, pattern) => text.replace(pattern, ' '),
    line.replace(OVERLONG_WORD, (word) => word.slice(0, 199)),
  );

const wordsOf = (lines: string[]): Set<string> => new Set(lines.join(' ').toLowerCase().match(WORD));

const lengthOf = (lines: string[]): number => lines.reduce((sum, { length }) => sum + length, 0);

const firstWithAny = (...lists: string[][]): string[] => lists.find(({ length }) => length > 0) ?? [];

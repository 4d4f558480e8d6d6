/** The signs by which a page is known to need its scripts. */
import { decodeText, type ExtractedDocument } from '../../../common/index.js';

const MAX_SHELL_TEXT = 400;
const MAX_FRAME_TEXT = 3000;
const SHELL_LINE =
  /^(?:loading|please wait)\b.{0,20}$|\b(?:enable|requires?|needs?|(?:not|n't) .*without|turn on)\b.*\bjavascript|javascript.*\b(?:enabled?|required|disabled)\b/i;
/** An empty element that is named like the place for the content, or that only a script can define. */
const MOUNT_POINT =
  /<(?:main\b|article\b|(?:div|section)\s[^<>]{0,200}?\bid=["']?[\w-]{0,20}?(?:app|root|main|content|view|page|docs?|outlet|ui)["'\s>]|[a-z]+-[a-z-]{1,40}\b)(?:(?<=>)|[^<>]{0,300}>)\s{0,200}<\//i;

/** It has nothing to index. */
export function isEmptyShell({ hasScript, links, blocks: { text } }: ExtractedDocument): boolean {
  if (!hasScript || text.length > MAX_SHELL_TEXT) return false;
  return text === '' ? links.length === 0 : text.split('\n').every((line) => SHELL_LINE.test(line));
}

/** It may have menus, a heading and a line or two, but its scripts seem to bring the content. */
export function isHollow(page: ExtractedDocument, bytes: Uint8Array, encoding?: string): boolean {
  const { hasScript, blocks, links } = page;
  if (!hasScript || blocks.text.length > MAX_FRAME_TEXT) return false;
  const linkTexts = new Set(links.map(({ text }) => text));
  const own = blocks.text
    .split('\n')
    .filter(
      (line, at) => line !== '' && !blocks.isBoilerplate(at) && blocks.headingLevel(at) === 0 && !linkTexts.has(line),
    );
  if (own.join('').length > MAX_SHELL_TEXT) return false;
  return own.length === 0 || own.some((line) => SHELL_LINE.test(line)) || MOUNT_POINT.test(decodeText(bytes, encoding));
}

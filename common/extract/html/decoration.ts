/*
 * Decoration is what a page has among its text that nobody reads as text. An element is taken for it only when both
 * its markup and its text look the part. What might still be words is set aside as boilerplate, and can be found there.
 */
import { Suspicion, Verdict } from './vocabulary.js';

const BY_CLASS: [Suspicion, RegExp][] = [
  [Suspicion.lineNumber, /line-?(?:nos?|num(?:ber)?s?)\b|\b(?:lnt?|gutter|blob-num)\b/],
  [Suspicion.label, /\b(?:sr-only|visually-?hidden|screen-?reader|assistive|element-invisible|show-for-sr|offscreen)/],
  [Suspicion.label, /\b(?:skip|jump)-?(?:link|to|nav)|edit-?(?:section|link|button)|\bsecedit\b/],
  [Suspicion.icon, /(?:icons?|\bsymbols(?:-[a-z]+)?|\bicons-[a-z-]+)(?:\s|$)/],
  [Suspicion.control, /\bcopy(?!right)|clipboard|\b(?:headerlink|permalink|anchor)\b/],
];
const MAX_CLASS_LENGTH = 300;
/** A longer text is no label. */
const MAX_LABEL_LENGTH = 120;

const NO_WORDS = /^[^\p{L}\p{N}]*$/u;
/** The name of a glyph in an icon font, which draws the whole word as one picture. */
const LIGATURE = /^[a-z][a-z\d]*(?:_[a-z\d]+)+$/;
const ANCHOR_SIGN = /^(?:[¶#§🔗⚓↩↑⬆\p{Co}\p{Cf}]|\p{Variation_Selector})+$/u;
const FOOTNOTE_MARK = /^(?:\[\w{1,3}\]|\d{1,3})$/;
const CONTROL_LABEL =
  /^(?:cop(?:y|ied)(?: (?:code|link|to clipboard))?!?|kopieren|copier|copiar|复制|コピー|permalink(?: to .*)?)$/i;
const SKIP_LABEL =
  /^(?:(?:skip|jump) (?:to|navigation)\b|(?:back|go|return) to top$|top$|zu[mr] .* springen$|nach oben$|aller (?:au|à la) |saltar al? )/i;
const ACTION_LINKS = / ?\[ ?(?:edit|source|bearbeiten|modifier|editar|modifica|编辑|編集|править)[^[\]]{0,40}\]$/i;

export function suspicionOfClass(value: string): Suspicion {
  const names = value.slice(0, MAX_CLASS_LENGTH).toLowerCase().replaceAll('_', '-');
  return BY_CLASS.find(([, pattern]) => pattern.test(names))?.[0] ?? Suspicion.none;
}

/** Where in a heading or a term the links to edit it begin, or 0. */
export const findActionLinks = (line: string): number => ACTION_LINKS.exec(line)?.index ?? 0;

/** `followsWord` says that nothing parts the text from what is before it on its line. */
export function verdictOn(suspicion: Suspicion, text: string, followsWord: boolean): Verdict {
  switch (suspicion) {
    case Suspicion.none:
      return Verdict.keep;
    case Suspicion.lineNumber:
      return /^\d+[.:]?$/.test(text) || isCounting(text) ? Verdict.drop : Verdict.keep;
    case Suspicion.lineNumbers:
      return isCounting(text) ? Verdict.drop : Verdict.keep;
    case Suspicion.icon:
      return LIGATURE.test(text) || NO_WORDS.test(text)
        ? Verdict.drop
        : /^[a-z]+$/.test(text)
          ? Verdict.setAside
          : Verdict.keep;
    case Suspicion.symbol:
      return ANCHOR_SIGN.test(text) ? Verdict.drop : LIGATURE.test(text) ? Verdict.setAside : Verdict.keep;
    case Suspicion.label:
      return text.length <= MAX_LABEL_LENGTH ? Verdict.setAside : Verdict.keep;
    case Suspicion.control:
      return ANCHOR_SIGN.test(text) ? Verdict.drop : CONTROL_LABEL.test(text) ? Verdict.setAside : Verdict.keep;
    case Suspicion.fragmentLink:
      if (ANCHOR_SIGN.test(text) || (followsWord && FOOTNOTE_MARK.test(text))) return Verdict.drop;
      return SKIP_LABEL.test(text) || /^permalink/i.test(text) ? Verdict.setAside : Verdict.keep;
  }
}

/** Such as `7 8 9`. */
function isCounting(text: string): boolean {
  if (!/^\d+ \d/.test(text)) return false;
  return text.split(' ').every((number, at, all) => number === String(Number(all[0]) + at));
}

/*
 * Decoration is what a page has among its text that nobody reads as text. An element is taken for it only when both
 * its markup and its text look the part. What might still be words is set aside as boilerplate, and can be found there.
 */
import { AttributeMemo } from './AttributeMemo.js';
import type { Attributes } from './Attributes.js';
import type { Tag } from './tags.js';

/** What the markup of an element suggests that it is. */
export type Suspicion = 'lineNumber' | 'lineNumbers' | 'icon' | 'symbol' | 'label' | 'control' | 'fragmentLink';

export type Verdict = 'keep' | 'setAside' | 'drop';

const BY_CLASS: [Suspicion, RegExp][] = [
  ['lineNumber', /line-?(?:nos?|num(?:ber)?s?)\b|\b(?:lnt?|gutter|blob-num)\b/],
  ['label', /\b(?:sr-only|visually-?hidden|screen-?reader|assistive|element-invisible|show-for-sr|offscreen)/],
  ['label', /\b(?:skip|jump)-?(?:link|to|nav)|edit-?(?:section|link|button)|\bsecedit\b/],
  ['icon', /(?:icons?|\bsymbols(?:-[a-z]+)?|\bicons-[a-z-]+)(?:\s|$)/],
  ['control', /\bcopy(?!right)|clipboard|\b(?:headerlink|permalink|anchor)\b/],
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
/** At the end of a heading or a term. */
export const ACTION_LINKS =
  / ?\[ ?(?:edit|source|bearbeiten|modifier|editar|modifica|编辑|編集|править)[^[\]]{0,40}\]$/i;

const classSuspicions = new AttributeMemo('class', (value) => {
  const names = value.slice(0, MAX_CLASS_LENGTH).toLowerCase().replaceAll('_', '-');
  return BY_CLASS.find(([, pattern]) => pattern.test(names))?.[0];
});

export function suspicionOf(tag: Tag, attributes: Attributes): Suspicion | undefined {
  if (tag.name === 'button') return 'control';
  if (tag.holdsStandIn) return 'label';
  if (attributes.isEmpty || tag.isVoid || tag.name === 'h1') return undefined;
  const byClass = classSuspicions.of(attributes);
  if (byClass === 'label') return byClass;
  if (byClass === 'lineNumber')
    return (tag.isBlock && tag.name !== 'td') || tag.name === 'code' ? 'lineNumbers' : byClass;
  if (tag.name === 'a' && attributes.startsWith('href', '#')) return 'fragmentLink';
  if (byClass === 'icon' ? !tag.isBlock && tag.name !== 'a' : byClass) return byClass;
  if (attributes.has('role') && attributes.keyword('role') === 'tooltip') return 'label';
  return !tag.isBlock && attributes.has('aria-hidden') && attributes.keyword('aria-hidden') === 'true'
    ? 'symbol'
    : undefined;
}

/** `followsWord` says that nothing parts the text from what is before it on its line. */
export function verdictOn(suspicion: Suspicion, text: string, followsWord: boolean): Verdict {
  switch (suspicion) {
    case 'lineNumber':
      return /^\d+[.:]?$/.test(text) || isCounting(text) ? 'drop' : 'keep';
    case 'lineNumbers':
      return isCounting(text) ? 'drop' : 'keep';
    case 'icon':
      return LIGATURE.test(text) || NO_WORDS.test(text) ? 'drop' : /^[a-z]+$/.test(text) ? 'setAside' : 'keep';
    case 'symbol':
      return ANCHOR_SIGN.test(text) ? 'drop' : LIGATURE.test(text) ? 'setAside' : 'keep';
    case 'label':
      return text.length <= MAX_LABEL_LENGTH ? 'setAside' : 'keep';
    case 'control':
      return ANCHOR_SIGN.test(text) ? 'drop' : CONTROL_LABEL.test(text) ? 'setAside' : 'keep';
    case 'fragmentLink':
      if (ANCHOR_SIGN.test(text) || (followsWord && FOOTNOTE_MARK.test(text))) return 'drop';
      return SKIP_LABEL.test(text) || /^permalink/i.test(text) ? 'setAside' : 'keep';
  }
}

/** Such as `7 8 9`. */
function isCounting(text: string): boolean {
  if (!/^\d+ \d/.test(text)) return false;
  return text.split(' ').every((number, at, all) => number === String(Number(all[0]) + at));
}

const words = (list: string): readonly string[] => list.split(' ');

/** A property key is the one shared copy of its string: quick to compare with a literal, and no slice of a page. */
export const interned = (text: string): string => Object.keys({ [text]: 0 })[0];

export type Namespace = 'html' | 'svg' | 'math';

/** How an element of SVG or MathML is named in the lists below. No tag's own name has a space. */
export const qualified = (namespace: Namespace, name: string): string => `${namespace} ${name}`;

/** Stands for a `<template shadowrootmode>`, whose content is shown. */
export const SHADOW_ROOT = '#shadow-root';

export const TEMPLATES = ['template', SHADOW_ROOT];

export const HEADINGS = words('h1 h2 h3 h4 h5 h6');

const VOID = words(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
);

const CLOSES_PARAGRAPH = words(
  'address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p plaintext pre search section summary table ul xmp',
);

const OTHER_BLOCKS = words('body button caption legend noscript optgroup option select td textarea th tr');

const TABLE_PARTS = words('caption col colgroup table tbody td tfoot th thead tr');

/** Formatting that was left open outside one of these does not go on inside it, nor the other way round. */
export const MARKERS = [...words('applet caption marquee object td th'), ...TEMPLATES];

/** Their children are HTML again. */
const INTEGRATION_POINTS = [
  ...words('foreignobject desc title').map((name) => qualified('svg', name)),
  ...words('mi mo mn ms mtext').map((name) => qualified('math', name)),
];

/** An end tag inside one of these cannot close what was opened outside it. */
export const SCOPE = [...MARKERS, 'table', ...INTEGRATION_POINTS, qualified('math', 'annotation-xml')];
export const BUTTON_SCOPE = [...SCOPE, 'button'];
export const LIST_SCOPE = [...SCOPE, 'ol', 'ul'];
export const TABLE_SCOPE = ['table', ...TEMPLATES];

/** What the standard calls special: the end tag of an inline element does not close them. */
export const SPECIAL = [
  ...new Set([...CLOSES_PARAGRAPH, ...TABLE_PARTS, ...BUTTON_SCOPE, 'noscript', 'select']),
].filter((name) => name !== 'dialog');

/** A new item does not close one that lies outside these. */
export const ITEM_SCOPE = SPECIAL.filter((name) => !words('address div p').includes(name));

/** They go on after the block in which they were left open. */
const FORMATTING = words('a b big code em font i nobr s small strike strong tt u');

/** Their end tags may be left out. */
const ENDS_BY_ITSELF = words('dd dt li optgroup option p rb rp rt rtc');

/** These show that an `<svg>` or a `<math>` was left open. */
const LEAVES_FOREIGN_CONTENT = words(
  'b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta ' +
    'nobr ol p pre ruby s small span strike strong sub sup table tt u ul var',
);

const HEAD_CONTENT = [...words('base basefont bgsound link meta noframes script style title'), ...TEMPLATES];

/** Their text is not markup, and character references in it stay as written. */
const RAW_TEXT = words('iframe noembed noframes plaintext script style xmp');

/** Theirs is not markup either, but may have character references. */
const PLAIN_TEXT = words('textarea title');

const UNSHOWN = words('datalist iframe noembed noframes rp rt script style template title');

/** Their text is for a browser that cannot show them, or repeats a formula. */
const STAND_INS = [...words('audio canvas video'), qualified('math', 'annotation')];

const STRESSING = words('b em i strong');

/** Elements that only style their text, and are most of many pages. */
const PLAIN_INLINE = words('abbr big cite font kbd samp small span sub sup tt u var');

/** What HTML says about the elements of one name in one namespace. */
export class Tag {
  readonly name: string;
  readonly namespace: Namespace;
  readonly isVoid: boolean;
  readonly isHeading: boolean;
  readonly isBlock: boolean;
  readonly isTablePart: boolean;
  /** It is an `<svg>` or a `<math>`. */
  readonly isForeign: boolean;
  readonly isIntegrationPoint: boolean;
  readonly leavesForeignContent: boolean;
  readonly isSpecial: boolean;
  readonly isMarker: boolean;
  readonly isFormatting: boolean;
  readonly isHeadContent: boolean;
  readonly endsByItself: boolean;
  readonly hasRawText: boolean;
  readonly holdsOnlyText: boolean;
  readonly closesParagraph: boolean;
  /** Formatting that was left open goes on around it. */
  readonly resumesFormatting: boolean;
  readonly isUnshown: boolean;
  readonly holdsStandIn: boolean;
  readonly isStressing: boolean;
  readonly isPlainInline: boolean;
  /** The depth of the innermost such element that is open in the page being walked, or -1. */
  openAt = -1;

  /** `key` is the name of an HTML element, or a qualified one. */
  constructor(key: string) {
    const [name, namespace = 'html'] = key.includes(' ') ? key.split(' ').reverse() : [key];
    this.name = interned(name);
    this.namespace = interned(namespace) as Namespace;
    this.isVoid = VOID.includes(key);
    this.isHeading = HEADINGS.includes(key);
    this.closesParagraph = CLOSES_PARAGRAPH.includes(key);
    this.isBlock = CLOSES_PARAGRAPH.includes(name) || OTHER_BLOCKS.includes(name);
    this.isTablePart = TABLE_PARTS.includes(key);
    this.isForeign = name === 'svg' || name === 'math';
    this.isIntegrationPoint = INTEGRATION_POINTS.includes(key);
    this.leavesForeignContent = LEAVES_FOREIGN_CONTENT.includes(key);
    this.isSpecial = SPECIAL.includes(key);
    this.isMarker = MARKERS.includes(key);
    this.isFormatting = FORMATTING.includes(key);
    this.isHeadContent = HEAD_CONTENT.includes(key);
    this.endsByItself = ENDS_BY_ITSELF.includes(key);
    this.hasRawText = RAW_TEXT.includes(key);
    this.holdsOnlyText = this.hasRawText || PLAIN_TEXT.includes(key);
    this.resumesFormatting =
      key === 'xmp' ||
      !(
        this.closesParagraph ||
        this.isTablePart ||
        this.isHeadContent ||
        this.holdsOnlyText ||
        /^(?:r[bpt]|rtc|param|source|track)$/.test(key)
      );
    this.isUnshown = UNSHOWN.includes(name);
    this.holdsStandIn = STAND_INS.includes(key);
    this.isStressing = STRESSING.includes(name);
    this.isPlainInline = PLAIN_INLINE.includes(name);
  }
}

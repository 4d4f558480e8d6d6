const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

export const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

const VOID = words(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
);

const CLOSES_PARAGRAPH = words(
  'address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre search section summary table ul xmp',
);

const OTHER_BLOCKS = words('body button caption legend noscript optgroup option select td textarea th tr');

/** An end tag inside one of these cannot close what was opened outside it. */
const BARRIERS = words('applet caption marquee object table td template th');

const TABLE_PARTS = words('caption table tbody td tfoot th thead tr');

/** Their text is not markup, and character references in it stay as written. */
const RAW_TEXT = words('iframe noembed noframes plaintext script style xmp');

/** Theirs is not markup either, but may have character references. */
const PLAIN_TEXT = words('textarea title');

/** Start tags that close an open element of the same kind, unless a container lies between the two. */
const SIBLINGS: Record<string, { closes: string[]; within: string[] }> = {
  a: { closes: ['a'], within: ['td', 'th', 'template'] },
  li: { closes: ['li'], within: ['ul', 'ol', 'menu', 'nav', 'td', 'template'] },
  dd: { closes: ['dd', 'dt'], within: ['dl', 'template'] },
  dt: { closes: ['dd', 'dt'], within: ['dl', 'template'] },
  td: { closes: ['td', 'th'], within: ['table', 'template'] },
  th: { closes: ['td', 'th'], within: ['table', 'template'] },
  tr: { closes: ['tr'], within: ['table', 'template'] },
  option: { closes: ['option'], within: ['select', 'template'] },
  rt: { closes: ['rt', 'rp'], within: ['ruby'] },
  rp: { closes: ['rt', 'rp'], within: ['ruby'] },
};

const UNSHOWN = words('datalist iframe noembed noframes rp rt script style template title');

const STRESSING = words('b em i strong');

/** Elements that only style their text, and are most of many pages. */
const PLAIN_INLINE = words('abbr big cite font kbd samp small span sub sup tt u var');

/** What HTML says about the elements of one name. */
export class Tag {
  readonly isVoid: boolean;
  readonly isHeading: boolean;
  readonly isBlock: boolean;
  readonly isBarrier: boolean;
  readonly isTablePart: boolean;
  readonly isForeign: boolean;
  readonly hasRawText: boolean;
  readonly holdsOnlyText: boolean;
  readonly closesParagraph: boolean;
  readonly siblings?: { closes: string[]; within: string[] };
  readonly isUnshown: boolean;
  readonly isStressing: boolean;
  readonly isPlainInline: boolean;
  /** The depth of the innermost such element that is open in the page being walked, or -1. */
  openAt = -1;

  constructor(readonly name: string) {
    this.isVoid = VOID.has(name);
    this.isHeading = HEADINGS.includes(name);
    this.closesParagraph = CLOSES_PARAGRAPH.has(name);
    this.isBlock = this.closesParagraph || OTHER_BLOCKS.has(name);
    this.isBarrier = BARRIERS.has(name);
    this.isTablePart = TABLE_PARTS.has(name);
    this.isForeign = name === 'svg' || name === 'math';
    this.hasRawText = RAW_TEXT.has(name);
    this.holdsOnlyText = this.hasRawText || PLAIN_TEXT.has(name);
    this.isUnshown = UNSHOWN.has(name);
    this.isStressing = STRESSING.has(name);
    this.isPlainInline = PLAIN_INLINE.has(name);
    this.siblings = Object.hasOwn(SIBLINGS, name) ? SIBLINGS[name] : undefined;
  }
}

import { Namespace, Tag, Trait } from './Tag';

export const KNOWN_TAGS = new Map<string, Tag>();

function known(name: string): Tag {
  if (KNOWN_TAGS.has(name)) return KNOWN_TAGS.get(name);
  const tag = Tag.create(name);
  // Made now, so that they last as long as it does.
  tag.within(Namespace.svg);
  tag.within(Namespace.math);
  KNOWN_TAGS.set(name, tag);
  return tag;
}

export function list(names: string, namespace: Namespace = Namespace.html): Tag[] {
  const words = names.split(' ');
  const tags = new Array<Tag>();
  for (let at = 0; at < words.length; at++)
    tags.push(namespace === Namespace.html ? known(words[at]) : known(words[at]).within(namespace));
  return tags;
}

function mark(traits: i32, tags: Tag[]): Tag[] {
  for (let at = 0; at < tags.length; at++) tags[at].traits |= traits;
  return tags;
}

function markInAnyNamespace(traits: i32, names: string): void {
  mark(traits, list(names).concat(list(names, Namespace.svg)).concat(list(names, Namespace.math)));
}

function without(names: string, tags: Tag[]): Tag[] {
  const excluded = list(names);
  const rest = new Array<Tag>();
  for (let at = 0; at < tags.length; at++)
    if (!excluded.includes(tags[at]) && !rest.includes(tags[at])) rest.push(tags[at]);
  return rest;
}

/** Stands for the current element while none is open. */
export const NO_TAG = known('');
/** Stands for a `<template shadowrootmode>`, whose content is shown. */
export const SHADOW_ROOT = known('#shadow-root');

export const A = known('a');
export const ANNOTATION_XML = known('annotation-xml');
export const AREA = known('area');
export const ARTICLE = known('article');
export const BLOCKQUOTE = known('blockquote');
export const BODY = known('body');
export const BR = known('br');
export const BUTTON = known('button');
export const CODE = known('code');
export const COLGROUP = known('colgroup');
export const DD = known('dd');
export const DFN = known('dfn');
export const DIALOG = known('dialog');
export const DL = known('dl');
export const DT = known('dt');
export const FONT = known('font');
export const FORM = known('form');
export const FRAME = known('frame');
export const H1 = known('h1');
export const HEAD = known('head');
export const HEADER = known('header');
export const HTML = known('html');
export const IFRAME = known('iframe');
export const IMAGE = known('image');
export const IMG = known('img');
export const INPUT = known('input');
export const LI = known('li');
export const LISTING = known('listing');
export const MAIN = known('main');
export const MATH = known('math');
export const MENU = known('menu');
export const NAV = known('nav');
export const NOBR = known('nobr');
export const NOSCRIPT = known('noscript');
export const OL = known('ol');
export const OPTGROUP = known('optgroup');
export const OPTION = known('option');
export const P = known('p');
export const PLAINTEXT = known('plaintext');
export const PRE = known('pre');
export const RB = known('rb');
export const RP = known('rp');
export const RT = known('rt');
export const RTC = known('rtc');
export const RUBY = known('ruby');
export const SCRIPT = known('script');
export const SECTION = known('section');
export const SELECT = known('select');
export const SVG = known('svg');
export const TABLE = known('table');
export const TBODY = known('tbody');
export const TD = known('td');
export const TEMPLATE = known('template');
export const TH = known('th');
export const TITLE = known('title');
export const TR = known('tr');
export const UL = known('ul');
export const XMP = known('xmp');

export const TEMPLATES = list('template #shadow-root');
export const HEADINGS = mark(Trait.heading, list('h1 h2 h3 h4 h5 h6'));

const PARAGRAPH_CLOSERS =
  'address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form ' +
  'h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p plaintext pre search section summary table ul xmp';
const CLOSES_PARAGRAPH = mark(Trait.closesParagraph | Trait.outsideFormatting, list(PARAGRAPH_CLOSERS));
const TABLE_PARTS = mark(
  Trait.tablePart | Trait.outsideFormatting,
  list('caption col colgroup table tbody td tfoot th thead tr'),
);

/** Formatting that was left open outside one of these does not go on inside it, nor the other way round. */
export const MARKERS = mark(Trait.marker, list('applet caption marquee object td th').concat(TEMPLATES));

/** Their children are HTML again. */
const INTEGRATION_POINTS = mark(
  Trait.integrationPoint,
  list('foreignobject desc title', Namespace.svg).concat(list('mi mo mn ms mtext', Namespace.math)),
);

/** An end tag inside one of these cannot close what was opened outside it. */
export const SCOPE = MARKERS.concat([TABLE, ANNOTATION_XML.within(Namespace.math)]).concat(INTEGRATION_POINTS);
export const BUTTON_SCOPE = SCOPE.concat([BUTTON]);
export const LIST_SCOPE = SCOPE.concat([OL, UL]);
export const TABLE_SCOPE = TEMPLATES.concat([TABLE]);
export const NO_SCOPE = new Array<Tag>();

/** What the standard calls special: the end tag of an inline element does not close them. */
export const SPECIAL = mark(
  Trait.special,
  without('dialog', CLOSES_PARAGRAPH.concat(TABLE_PARTS).concat(BUTTON_SCOPE).concat([NOSCRIPT, SELECT])),
);

/** A new item does not close one that lies outside these. */
export const ITEM_SCOPE = without('address div p', SPECIAL);

mark(
  Trait.void,
  list('area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'),
);

// They go on after the block in which they were left open.
mark(Trait.formatting, list('a b big code em font i nobr s small strike strong tt u'));
mark(Trait.outsideFormatting, list('rb rp rt rtc param source track'));

// Their end tags may be left out.
mark(Trait.endsByItself, list('dd dt li optgroup option p rb rp rt rtc'));

// These show that an `<svg>` or a `<math>` was left open.
mark(
  Trait.leavesForeignContent,
  list(
    'b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta ' +
      'nobr ol p pre ruby s small span strike strong sub sup table tt u ul var',
  ),
);

mark(
  Trait.headContent | Trait.outsideFormatting,
  list('base basefont bgsound link meta noframes script style title').concat(TEMPLATES),
);

// Their text is not markup. In raw text, character references stay as written too.
mark(
  Trait.holdsOnlyText | Trait.outsideFormatting,
  mark(Trait.rawText, list('iframe noembed noframes plaintext script style xmp')).concat(list('textarea title')),
);

// Their text is for a browser that cannot show them, or repeats a formula.
mark(Trait.holdsStandIn, list('audio canvas video').concat(list('annotation', Namespace.math)));

markInAnyNamespace(Trait.block, PARAGRAPH_CLOSERS);
markInAnyNamespace(Trait.block, 'body button caption legend noscript optgroup option select td textarea th tr');
markInAnyNamespace(Trait.unshown, 'datalist iframe noembed noframes rp rt script style template title');
markInAnyNamespace(Trait.stressing, 'b em i strong');
markInAnyNamespace(Trait.describesPage, 'base html input link meta script time');
markInAnyNamespace(Trait.plainInline, 'abbr b big cite code em font i kbd samp small span strong sub sup tt u var');
// The class or id of these may say that they are boilerplate, and the others are that by their names.
markInAnyNamespace(Trait.namedBlock, 'div section ul ol form table p');
markInAnyNamespace(Trait.aside, 'aside footer dialog button select noscript');

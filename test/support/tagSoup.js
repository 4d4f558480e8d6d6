import { deepStrictEqual } from 'node:assert';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { JSDOM } from 'jsdom';
import { extractPage } from '#dist/common/index.js';

const PAGE = 'http://s.test/page';
const HTML = 'http://www.w3.org/1999/xhtml';
const UNSHOWN = 'datalist iframe noembed noframes rp rt script style template title'.split(' ');
/** Dowser keeps only the start of a link's text, so a long one is not compared. */
const LONG_LINK_TEXT = 150;
const WORD = Symbol('word');
const LINK = Symbol('link');
const EMPTY_LINK = Symbol('self-closing link');

const tagsOf = (names) =>
  fc.constantFrom(
    ...names
      .split(' ')
      .flatMap((name) => [
        `<${name}>`,
        `<${name}>`,
        `</${name}>`,
        `</${name}>`,
        `<${name}/>`,
        `<${name.toUpperCase()} title="a>b">`,
      ]),
  );

const THEMES = {
  blocks: tagsOf('p div ul li dl dd dt h1 h2 section nav pre button form dialog noscript br hr body html'),
  inline: tagsOf('a b i font span nobr x-y label option img image ruby p div nav'),
  tables: tagsOf('table tr td th tbody thead caption colgroup nav'),
  foreign: fc.oneof(
    tagsOf('svg svg math g foreignObject desc title style mi annotation-xml'),
    fc.constantFrom(
      '<![CDATA[',
      ']]>',
      '<![CDATA[ a > b &amp; ]]>',
      '<font size=2>',
      '<annotation-xml encoding=text/html>',
    ),
  ),
  rawText: fc.oneof(
    tagsOf('script script style textarea title xmp iframe noembed noframes'),
    fc.constantFrom('<!--', '-->', '<!--<script>', '</script ', '</scripts>', '<script><!--', '<!-->', '--!>'),
  ),
  // The first tag in a template chooses its rules, and those for a bare row or column are not followed.
  templates: fc.constantFrom('<template><i></i>', '<div><template shadowrootmode=open><i></i>', '</template>'),
  syntax: fc.constantFrom(
    ...[
      '<',
      '</',
      '>',
      '< ',
      '<3',
      '</>',
      '</ no>',
      '<?no no?>',
      '<!doctype no>',
      '<!>',
      '<!--->',
      '<!-- <p>no -->',
      '"',
      "'",
      '=',
    ],
    ...[
      '<span a=b/c "d" = \'>\' e>',
      '</p a=">">',
      '<i / >',
      '<i a="',
      '&amp;',
      '&eacute',
      '&#x41;',
      '&notit;',
      '&',
      '\r\n',
    ],
    ...[
      '<object><p>fallback</object>',
      '<ruby>base<rp>(<rt>reading</ruby>',
      '<select><option>one<optgroup><option>two</select>',
    ],
  ),
};

/** Pages that mix words and links with the tags of a few themes, so that those meet often. Each word comes once. */
export const tagSoup = fc
  .subarray(Object.values(THEMES), { minLength: 1 })
  .chain((themes) =>
    fc.array(fc.oneof(...themes, fc.constantFrom(WORD, WORD, WORD, WORD, LINK, EMPTY_LINK, '</a>')), {
      maxLength: 40,
      size: 'max',
    }),
  )
  .map((pieces) =>
    pieces.map(
      (piece, at) =>
        ({ [WORD]: ` w${at} `, [LINK]: `<a href='/l${at}?a&amp;b'>`, [EMPTY_LINK]: `<a href="/l${at}" />` })[piece] ??
        piece,
    ),
  );

/** A browser moves the text that strays between a table's cells before it, so order counts only without a table. */
function reading(html, { text, links }, clipped) {
  const characters = [...text.replace(/\s/g, '')];
  return {
    text: (/<table/i.test(html) ? characters.sort() : characters).join(''),
    links: Object.fromEntries(
      [...links]
        .sort()
        .map(([url, words]) => [url, clipped.includes(url) ? [] : [...new Set(words.match(/\bw\d+\b/g))].sort()]),
    ),
  };
}

function readWithDowser(html) {
  const { blocks, links } = extractPage(Buffer.from(html), { url: PAGE, encoding: 'UTF-8' });
  return { text: blocks.text, links: new Map(links.map(({ url, text }) => [url, text])) };
}

let parser;

/** What a browser shows of jsdom's tree, less the text of navigation. */
function readWithJsdom(html) {
  parser ??= new new JSDOM().window.DOMParser();
  let text = '';
  const links = new Map();
  const visit = (node, inNavigation, url) => {
    if (node.nodeType === node.TEXT_NODE && !inNavigation) text += node.data;
    if (node.nodeType === node.TEXT_NODE && url) links.set(url, links.get(url) + node.data);
    if (node.nodeType !== node.ELEMENT_NODE) return;
    const name = node.localName;
    const isShadowRoot = name === 'template' && node.namespaceURI === HTML && node.hasAttribute('shadowrootmode');
    if (UNSHOWN.includes(name) && !isShadowRoot) return;
    const href = name === 'a' ? node.getAttribute('href') : null;
    const target = name === 'a' ? href && new URL(href, PAGE).href : url;
    if (href) links.set(target, `${links.get(target) ?? ''} `);
    for (let child = (isShadowRoot ? node.content : node).firstChild; child; child = child.nextSibling)
      visit(child, inNavigation || name === 'nav', target);
  };
  visit(parser.parseFromString(html, 'text/html').body, false);
  return { text, links };
}

/** The text, and the words of each link, as Dowser and as jsdom read some markup. */
export function readBothWays(markup) {
  const html = `<!doctype html><body>${markup}`;
  const expected = readWithJsdom(html);
  const clipped = [...expected.links].flatMap(([url, text]) => (text.length > LONG_LINK_TEXT ? url : []));
  const [dowser, jsdom] = [readWithDowser(html), expected].map((found) => reading(html, found, clipped));
  // A misnested end tag can take words out of a link after the fact. Dowser has given them to the link by then.
  if (/<\/(?:b|i|font)>|nobr/i.test(markup)) {
    for (const [url, words] of Object.entries(dowser.links))
      dowser.links[url] = words.filter((word) => jsdom.links[url]?.includes(word));
  }
  return { dowser, jsdom };
}

export const agreesWithJsdom = fc.asyncProperty(tagSoup, async (pieces) => {
  const { dowser, jsdom } = readBothWays(pieces.join(''));
  deepStrictEqual(dowser, jsdom);
  // jsdom frees a document only between turns of the event loop.
  await setImmediate();
});

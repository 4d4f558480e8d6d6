import { expect } from 'chai';
import { decodeHTML } from 'entities';
import fc from 'fast-check';
import { marked } from 'marked';
import { decodeDocument, sectionOf, splitIntoParts, textOfBlock, toMarkdown } from '#dist/common/index.js';
import { page } from '../../support/searching.js';

const blocksOf = (html) => [...decodeDocument(page('a', `<title>T</title>${html}`).parsed).blocks];
const markdownOf = (html, fragment) => toMarkdown(sectionOf(blocksOf(html), fragment));

describe('Markdown from blocks', () => {
  it('keeps headings, nested lists, tables and code, and leaves menus out', () => {
    const html = `<nav><a href="/">Home</a></nav><main><h1>Lamps</h1><p>Use snake_case if a * b < 3.
      <ol><li>Fill<ul><li>with oil</ul><li>Light<pre>if x:\n\n    go(\`\`\`)</pre><li>Wait</ol>
      <table><tr><th>Kind<th>Use<tr><td>a|b<td>Both</table><table><tr><td>No<td>header</table><blockquote>Said</blockquote></main>`;
    expect(markdownOf(html).split('\n')).to.eql([
      ...['# Lamps', '', 'Use snake_case if a * b < 3.', '', '1. Fill', '   - with oil', '2. Light', ''],
      ...['   ````', '   if x:', '', '       go(```)', '   ````', '', '3. Wait', ''],
      ...[
        '| Kind | Use |',
        '| --- | --- |',
        '| a\\|b | Both |',
        '',
        '|  |  |',
        '| --- | --- |',
        '| No | header |',
        '',
        '> Said',
      ],
    ]);
  });

  it('lets no text become markup', () => {
    const unit = fc.constantFrom(...'*_`\\[]()<>!#-+~&;:|.1 ab', 'amp;', '<b>', '](x)', '1. ');
    const texts = fc
      .string({ unit, minLength: 1 })
      .map((text) => text.trim().replace(/ +/g, ' '))
      .filter(Boolean);
    const property = fc.property(texts, (text) => {
      const html = marked.parse(toMarkdown([{ kind: 'paragraph', text }]), { gfm: false });
      expect(decodeHTML(/^<p>([^<]*)<\/p>\n$/.exec(html)?.[1] ?? html)).to.equal(text);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('picks a section with its subsections, the entry of a term, or a page', () => {
    const html = `<h2 id="é">A</h2><p>One<h3 id="b">B</h3><dl><dt id="f">f()<dt id="g">g()<dd>Both<dt id="h">h()<dd>Last</dl><h2>C</h2>`;
    expect(markdownOf(html, '%C3%A9')).to.match(/^## A\n[^]*Last$/);
    expect(markdownOf(html, 'f')).to.equal('**f()**\n\n**g()**\n\nBoth');
    expect(markdownOf(html, 'unknown')).to.equal(markdownOf(html));
    const pages = [1, 2, 3].map((number) => ({ kind: 'paragraph', text: `Page ${number}`, page: number }));
    expect(toMarkdown(sectionOf(pages, 'page=2'))).to.equal('Page 2');
  });

  it('splits a long text without losing a word, and repeats the header of a table', () => {
    const blocks = blocksOf(`<p>${'word '.repeat(90)}<pre>${'line\n'.repeat(90)}</pre>`);
    const parts = splitIntoParts(blocks, 100);
    const words = (some) => some.map(textOfBlock).join(' ').split(/\s+/);
    expect(words(parts.flat())).to.eql(words(blocks));
    expect(Math.max(...parts.map((part) => toMarkdown(part).length))).to.be.below(120);
    const tables = splitIntoParts(
      blocksOf(`<table><tr><th>Head<th>Too${'<tr><td>cell<td>more'.repeat(30)}</table>`),
      100,
    );
    expect(tables).to.have.length.above(2);
    for (const part of tables) expect(toMarkdown(part)).to.match(/^\| Head \| Too \|\n/);
  });
});

import { expect } from 'chai';
import { Blocks, decodeDocument, encodeDocument, encodedText, extractPage } from '#dist/common/index.js';
import { plainDocument } from '#dist/common/extract/plainDocument.js';

const origin = { url: 'http://s.test/a/b', encoding: 'UTF-8' };
const stored = (document) => decodeDocument(encodeDocument(document));
const blocksOf = (html) => [...stored(extractPage(Buffer.from(html), origin)).blocks];
const paragraph = (text, rest) => ({ kind: 'paragraph', text, ...rest });
const row = (cells, rest) => ({ kind: 'row', cells, isHeader: false, startsTable: false, ...rest });

describe('the blocks of an HTML page', () => {
  it('know their kind, level, anchor and whether they are boilerplate', () => {
    const html = `<h2 id=knots>Knots</h2><ol><li><p>Loop<p>Twice<ul><li>Left</ul><li>Pull</ol>
      <blockquote><p>Said</blockquote><dl><dt>Bight<dd>A bend</dl><footer>Imprint</footer>`;
    expect(blocksOf(html)).to.eql([
      { kind: 'heading', text: 'Knots', level: 2, anchor: 'knots' },
      { kind: 'item', text: 'Loop', depth: 1, isOrdered: true },
      paragraph('Twice', { depth: 1 }),
      { kind: 'item', text: 'Left', depth: 2, isOrdered: false },
      { kind: 'item', text: 'Pull', depth: 1, isOrdered: true },
      { kind: 'quote', text: 'Said' },
      { kind: 'term', text: 'Bight' },
      paragraph('A bend'),
      paragraph('Imprint', { isBoilerplate: true }),
    ]);
  });

  it('keep the line breaks and indents of code, however it is marked up', () => {
    const forms = [
      '<pre>\nif a &lt; b:\r\n    <span>go</span>()\n\n\tend\n</pre>',
      '<pre><code>if a &lt; b:<br>    go()<br><br>\tend</code></pre>',
      '<pre><div>if a &lt; b:</div><div>    go()<br></div><div><br></div><div>\tend</div></pre>',
    ];
    expect(blocksOf(`<pre> </pre>${forms.join('')}`)).to.eql(
      forms.map(() => ({ kind: 'code', text: 'if a < b:\n    go()\n\n\tend' })),
    );
  });

  it('keep cells in their columns, and tell one table from the next', () => {
    const html = `<table><tr><th>A<th>B<th>C<tr><td><td><p>b<p>more<td>c<tr><th colspan=2>wide<td>d</table>
      <table><tr><td>next</table>`;
    expect(blocksOf(html)).to.eql([
      row(['A', 'B', 'C'], { isHeader: true, startsTable: true }),
      row(['', 'b more', 'c']),
      row(['wide', '', 'd']),
      row(['next'], { startsTable: true }),
    ]);
  });

  it('are prose in a table that lays out the page', () => {
    expect(blocksOf('<table><tr><td><h1>Top</h1><p>One<p>Two<tr><td>Three</table>').slice(1)).to.eql(
      ['One', 'Two', 'Three'].map((text) => paragraph(text)),
    );
  });
});

describe('a stored document', () => {
  it('gives back the blocks, metadata and links that an extractor found', () => {
    const blocks = [
      { kind: 'heading', text: 'Gezeiten 潮', level: 3, anchor: 'top', page: 1 },
      { kind: 'code', text: '  a\n\tb', page: 1 },
      row(['', 'x', '', 'y'], { startsTable: true, page: 2 }),
      paragraph('Page 2', { isBoilerplate: true, page: 2 }),
    ];
    const links = [{ url: '../c', text: 'see\t\0this' }];
    const found = { type: 'pdf', language: 'de_AT', date: 1e12, keywords: { author: ['Ada'] }, blocks, links };
    const document = stored(plainDocument(origin, found));
    expect([...document.blocks]).to.eql(blocks);
    expect(document).to.deep.include({
      type: 'pdf',
      title: 'Gezeiten 潮',
      language: 'de-at',
      date: 1e12,
      keywords: { author: ['Ada'] },
      links: [{ url: 'http://s.test/c', text: 'see this' }],
    });
  });

  it('has one tidy line for each block with text', () => {
    const blocks = Blocks.from([paragraph(' a\n\0b '), paragraph(' '), { kind: 'code', text: 'c\f\r\n d' }]);
    expect(blocks.text).to.equal('a b\nc d');
    expect([...blocks][1].text).to.equal('c \n d');
  });

  it('is read in the first format too', () => {
    const head = { title: 'T', description: '', language: 'en', headings: [0], furniture: [1], anchors: [[0, 'h']] };
    const bytes = Buffer.from(`${JSON.stringify(head)}\0Head\nFoot\0http://s.test/\thome\t`);
    const { blocks, ...rest } = decodeDocument(bytes);
    expect([...blocks]).to.eql([
      { kind: 'heading', text: 'Head', level: 1, anchor: 'h' },
      paragraph('Foot', { isBoilerplate: true }),
    ]);
    expect(rest).to.deep.include({ type: 'html', title: 'T', links: [{ url: 'http://s.test/', text: 'home' }] });
    expect(String(encodedText(bytes))).to.equal('Head\nFoot');
  });
});

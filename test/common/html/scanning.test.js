import { expect } from 'chai';
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import fc from 'fast-check';
import { HtmlReader } from '#dist/common/extract/html/HtmlReader.js';
import { extractPage } from '#dist/common/index.js';
import { agreesWithJsdom, readBothWays } from '../../support/tagSoup.js';

const extract = (html) => extractPage(Buffer.from(html), { url: 'http://s.test/', encoding: 'UTF-8' });

describe('scanning HTML as a browser does', () => {
  const cases = {
    'an unclosed svg': ['<svg><style>a{}<p>kept<script>"<p>no"</script>', 'kept'],
    'an unclosed title in a drawing': ['<svg><title>icon</svg>kept', 'kept'],
    'CDATA in HTML': ['<![CDATA[ no > kept', 'kept'],
    'CDATA in a drawing': ['<svg><text><![CDATA[a<b]]></text></svg>', 'a<b'],
    'a script written by a script': ['<script><!--<script></script><!-- no</script>kept', 'kept'],
    'a self-closing script': ['<script src=a.js />no</script>kept', 'kept'],
    'a shadow root': ['<div><template shadowrootmode="open"><p>kept</template></div><template>no</template>', 'kept'],
    'a quoted bracket in an end tag': ['<p></p title=">">kept', 'kept'],
    'the end of a table body that has no start': ['<table><tr></tr><nav>no</tbody>kept', 'kept'],
    'navigation left open in a table': ['<table><nav>no<td>kept', 'kept'],
  };
  for (const [name, [markup, text]] of Object.entries(cases)) {
    it(`reads ${name}`, () => {
      const { dowser, jsdom } = readBothWays(markup);
      expect(dowser).to.eql(jsdom);
      expect(extract(markup).blocks.text).to.equal(text);
    });
  }

  it('gives a link the text after <a/>, in XHTML too, where other such tags are empty', () => {
    const link = '<a href="/x" />Annual leave</a>';
    const links = [{ url: 'http://s.test/x', text: 'Annual leave' }];
    expect(extract(link).links).to.eql(links);
    const xhtml = extract(`<html xmlns="http://www.w3.org/1999/xhtml"><script/><nav/>${link}<![CDATA[ <2025>]]>`);
    expect(xhtml.links).to.eql(links);
    expect(xhtml.blocks.text).to.equal('Annual leave <2025>');
  });

  it('takes a page of countless self-closing blocks', () => {
    expect(extract(`${'<div/>'.repeat(6000)}kept`).blocks.text).to.equal('kept');
  });

  it('opens misnested elements again only in proportion to the page', () => {
    for (const html of [
      `<p><a href="${'x'.repeat(20_000)}">${'<p>a'.repeat(5000)}`,
      '<b>'.repeat(1000) + '<div title=x>'.repeat(1000) + '</b>'.repeat(1000),
    ]) {
      let work = 0;
      const open = (_, attributes) => (work += 1 + (attributes.get('href')?.length ?? 0));
      HtmlReader.over(Buffer.from(html), 'UTF-8', (reader) => reader.walk({ open, close() {}, text() {} }));
      expect(work).to.be.below(3 * html.length);
    }
  });

  it('decodes UTF-8 and character references as the libraries do', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 20 }).map((text) => text.replace(/[<"\ufeff]/g, '')),
      fc.constantFrom('&', '&#', ';', '=', '&lt;', '&gt;', '&amp', '&amp;', '&quot;', '&nbsp;', '&copy', '&#x41;', 'a'),
      fc.nat(70_000).map((number) => `&#${number};`),
      fc.nat(200).map((number) => `&#${number};`),
    );
    const isDecoded = (pieces) => {
      const written = pieces.join('');
      let [text, title] = ['', undefined];
      const visitor = { open: (_, found) => (title = found.get('title')), close() {}, text: (run) => (text += run) };
      HtmlReader.over(Buffer.from(`<p title="${written}">${written}`), 'UTF-8', (reader) => reader.walk(visitor));
      expect([text, title]).to.eql([decodeHTML(written), decodeHTMLAttribute(written)]);
    };
    fc.assert(fc.property(fc.array(piece), isDecoded), { seed: 3, numRuns: 500 });
  });

  it('reads a page alike after a huge one, a refused one, and one with names of its own', () => {
    const page = '<x-y><h1 id=a>Title</h1><x-z>one</x-y><ul><li><a href=b>two</a></ul>';
    const first = extract(page);
    const words = 'word '.repeat(2_000_000);
    expect(extract(words).blocks.text).to.equal(words.trim());
    expect(extract(page)).to.eql(first);
    expect(() => extract('<ul><li>'.repeat(3000))).to.throw(/nest/);
    expect(extract(page)).to.eql(first);
    extract('<x-z><x-y>');
    expect(extract(page)).to.eql(first);
  });

  it('reads a link that is as long as all that it holds', () => {
    const link = `<a href="${'x'.repeat(2_000_000)}">`;
    const lastLine = (html) => extract(`${html}</a><p>end`).blocks.text.split('\n').at(-1);
    expect(lastLine(link + '<img>'.repeat(400_000))).to.equal('end');
    expect(lastLine(link + '<h1>x</h1>'.repeat(200_000))).to.equal('end');
    expect(lastLine(`<a href=x>${' '.repeat(2_000_000)}${'<i class=icon>*</i>'.repeat(100_000)}`)).to.equal('end');
  });

  it('ends the implied body of the innermost table only, at any depth', () => {
    const tables = '<table><td>a<table><tbody></tbody></tbody><td>b</table>c</tbody>d</table>';
    const lines = extract('<div>'.repeat(4900) + tables.repeat(2)).blocks.text.split('\n');
    expect(lines).to.eql([...'abcdabcd']);
  });

  it('takes no value of an attribute for another, on this page or the next', () => {
    const isFollowed = (rel) => extract(`<a href=x rel="${rel}">a</a>`).links.length === 1;
    // The two differ in bits that cancel out in the hash.
    expect(['nof\u806fl\u106cow', 'nofollow', 'nof\u806fl\u106cow'].map(isFollowed)).to.eql([true, false, true]);
    // These are more than the kernel keeps, and the last is too long to be kept.
    for (let length = 1; length < 4200; length += 13)
      expect(['nofollow', 'dofollow'].map((word) => isFollowed(`${'x'.repeat(length)} ${word}`))).to.eql([false, true]);
  });

  it('finds the text and links that jsdom finds in tag soup', () =>
    fc.assert(agreesWithJsdom, { seed: 11, numRuns: 400 }));
});

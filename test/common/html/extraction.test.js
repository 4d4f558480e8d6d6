import { expect } from 'chai';
import { extractPage } from '#dist/common/index.js';

const URL = 'http://s.test/dir/page';
const extract = (html) => extractPage(Buffer.from(html), { url: URL, encoding: 'UTF-8' });
const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

describe('extracting a page', () => {
  it('parts words at blocks and joins them across inline tags', () => {
    const html =
      '<h2>Amber</h2><p>basalt<br>coral</p><dl><dt>dune</dt><dd>ember</dd></dl><table><tr><td>flint<td>gneiss</table><p><b>H</b>arbour light<wbr>house';
    expect(wordsOf(extract(html).blocks.text)).to.eql([
      'amber',
      'basalt',
      'coral',
      'dune',
      'ember',
      'flint',
      'gneiss',
      'harbour',
      'lighthouse',
    ]);
  });

  it('drops navigation, scripts and templates, and keeps headers, forms, folded and hidden text', () => {
    const html = `<form><nav>sitenav</nav><div role="Navigation"><a href=/m>menu</a></div><article><header><h1>Juniper</h1></header><p hidden>ghost</p></article>
      <script>zzcode</script><style>zzstyle</style><template><a href=/t>zztpl</a></template><details><summary>More</summary>sloe</details></form>`;
    const { blocks, links } = extract(html);
    expect(wordsOf(blocks.text)).to.eql(['juniper', 'ghost', 'more', 'sloe']);
    expect([...blocks].filter(({ kind }) => kind === 'heading').map(({ text }) => text)).to.eql(['Juniper']);
    expect(links).to.eql([{ url: 'http://s.test/m', text: 'menu' }]);
  });

  it('takes the first title that is not a drawing’s, the description and the language', () => {
    const page = extract(
      '<HTML LANG="pt_BR"><svg><title>icon</title></svg><title> A &amp;\n<b>B</title><title>second</title><META NAME=Description CONTENT=" about\tit ">',
    );
    expect(page).to.include({ title: 'A & <b>B', description: 'about it', language: 'pt-br' });
    expect(page.blocks.text).to.equal('');
  });

  it('takes the main heading as the title of a page that has none', () => {
    const titleOf = (html) => extract(html).title;
    const prose = '<p>Every member of staff has thirty days of leave in each calendar year.</p>';
    expect(titleOf(`<h2>Contents</h2><h1>Annual <b>leave</b></h1>${prose}<h1>Later</h1>`)).to.equal('Annual leave');
    expect(titleOf(`<title> </title><header><h1>Acme</h1></header><main><h1>Leave</h1>${prose}`)).to.equal('Leave');
    expect(titleOf(`<aside><h2>See also</h2></aside><main><h3>Leave</h3>${prose}`)).to.equal('Leave');
    expect(titleOf('<title>Given</title><h1>Leave</h1>')).to.equal('Given');
    expect(titleOf(prose)).to.equal('');
  });

  it('keeps no control character', () => {
    const { title, blocks } = extract('<title>a\x1b[31m</title><p>b\x00\x07c&#x9b;');
    expect([title, blocks.text]).to.eql(['a [31m', 'b c›']);
  });

  it('gathers the texts of the links to one address, a picture’s among them', () => {
    const { links } = extract(
      '<a href=a#1>One <b>two</b></a><a href="a"><img alt=Logo></a><a href=a>One two</a><a href=page>self</a><a href="b?x&copy=1&amp;y">b',
    );
    expect(links).to.eql([
      { url: 'http://s.test/dir/a', text: 'One two\nLogo' },
      { url: 'http://s.test/dir/b?x&copy=1&y', text: 'b' },
    ]);
  });
});

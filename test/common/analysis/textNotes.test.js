import { expect } from 'chai';
import { extractPage } from '#dist/common/index.js';

const blocksOf = (html) => extractPage(Buffer.from(html), { url: 'http://s.test/', encoding: 'UTF-8' }).blocks;
const contentOf = (html) => blocksOf(html).notes;
const boilerplateOf = (html) => [...blocksOf(html)].filter((block) => block.isBoilerplate).map(({ text }) => text);

describe('the notes on extracted text', () => {
  it('give a heading the fragment of itself, of an anchor in it, or of the block that it opens', () => {
    const { anchors } = contentOf(`<h1 id=own>A</h1><h2><a name=inner></a>B</h2>
      <section id=block><span id=index-1></span><h2>C</h2></section><p id=passed>text<h2>D</h2>`);
    expect(anchors).to.deep.equal([
      [0, 'own'],
      [1, 'inner'],
      [2, 'block'],
    ]);
  });

  it('tell defined terms from stressed words, and leave out parameters', () => {
    const { definitions, emphasis } =
      contentOf(`<dl><dt id=open>os.open(<em>path</em>)<dd>A <dfn>handle</dfn>, <b>never</b> null
      <dt>plain<dd><code>lead</code> and <code>later</code></dl>`);
    expect(definitions).to.deep.equal([
      [0, 'os.open'],
      [1, 'handle'],
    ]);
    expect(emphasis).to.deep.equal([
      [1, 'never'],
      [2, 'plain'],
      [3, 'lead'],
    ]);
  });

  it('never take a whole page for boilerplate', () => {
    expect(boilerplateOf('<footer>only this</footer>')).to.deep.equal([]);
    expect(boilerplateOf('<p>content<footer>and this</footer>')).to.deep.equal(['and this']);
  });
});

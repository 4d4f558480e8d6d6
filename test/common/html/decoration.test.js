import { expect } from 'chai';
import { extractPage } from '#dist/common/index.js';
import { searchable } from '../../support/searching.js';

const extract = (html) => extractPage(Buffer.from(html), { url: 'http://s.test/', encoding: 'UTF-8' });
const contentOf = (html) =>
  [...extract(`<p>Start</p>${html}`).blocks]
    .filter(({ isBoilerplate }) => !isBoilerplate)
    .map(({ text, cells }) => text ?? cells.join(''))
    .slice(1)
    .join('|');

describe('decoration', () => {
  const cases = {
    'line numbers': ['<pre><span class="linenos">1</span>if a:\n<span class="linenos">2</span>  b</pre>', 'if a:\n  b'],
    'a gutter': ['<table><tr><td class="linenos"><pre>1\n2</pre><td><pre>a\nb</pre></table>', 'a\nb'],
    'an icon font': [
      '<p>Open <i class="x-icons">open_in_new</i>it <span class="x-symbols-round">home</span>',
      'Open it',
    ],
    'links to edit': ['<h2>Diet<span class="x-editsection">[<a href=e>ändern</a>]</span></h2>', 'Diet'],
    'unnamed links to edit': ['<h2>Diet [<a href=e>edit</a>]</h2><dt>f()<a href=s>[source]</a></dt>', 'Diet|f()'],
    permalinks: ['<h2>Diet<a href="#diet">¶</a></h2><h2><a class="anchor" href="p#a">#</a> Sleep</h2>', 'Diet|Sleep'],
    'skip links': ['<a href="#main">Jump to navigation</a><p>Text', 'Text'],
    'labels for screen readers': ['<p><a href=a>Map<span class="sr-only"> (new tab)</span></a> here', 'Map here'],
    'copy buttons': ['<pre><button>Copy</button>ls -l<span class="copy-code">Copied!</span></pre>', 'ls -l'],
    'footnote marks': ['<p>Otters<sup><a href="#n1">1</a></sup> swim.<a href="#n2">[2]</a>', 'Otters swim.'],
    'what stands in for a video': ['<video><p>Your browser cannot play this.</p></video><p>Text', 'Text'],
  };
  for (const [name, [html, expected]] of Object.entries(cases))
    it(`is left out: ${name}`, () => expect(contentOf(html)).to.equal(expected));

  it('is not what only has the markup of it', () => {
    const kept = {
      '<pre class="line-numbers">42</pre>': '42',
      '<p class="copy">Body copy</p>': 'Body copy',
      '<p><span class="icon">Opening hours</span> <span aria-hidden="true">$12</span>': 'Opening hours $12',
      '<p>See step <a href="#s3">3</a> and <a href="#op">-&gt;</a>': 'See step 3 and ->',
      '<h1 class="sr-only">Otters</h1>': 'Otters',
    };
    for (const [html, text] of Object.entries(kept)) expect(contentOf(html)).to.equal(text);
  });

  it('is not in the text of a link', () => {
    expect(extract('<a href=a>Map<i class="icons">open_in_new</i></a>').links[0].text).to.equal('Map');
  });

  it('can still be found where it might be words, as can a picture', async () => {
    const index = await searchable({
      a: '<p>An otter <span class="sr-only">wrongly hidden</span> swims.',
      b: '<p>By the <img alt="A kingfisher dives"> river.',
    });
    expect(await index.found('wrongly hidden')).to.eql(['a']);
    expect((await index.search('otter')).results[0].snippet).to.equal('An otter swims.');
    expect((await index.search('kingfisher')).results[0].snippet).to.include('A kingfisher dives');
  });
});

describe("a picture's text", () => {
  it('is left out of the content where it says nothing, is an icon or repeats the caption', () => {
    const pictures = ['alt="IMG_0042.jpg"', 'alt="Zoo logo"', 'alt="Warning" width=16', 'alt="An otter"'];
    expect(contentOf(`<figure><img ${pictures.join('><img ')}><figcaption>An otter asleep`)).to.equal(
      'An otter asleep',
    );
  });

  it('stands for a heading that has no other', () => {
    expect(extract('<h1><img alt="Otters"></h1>').title).to.equal('Otters');
  });
});

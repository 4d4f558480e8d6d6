import { expect } from 'chai';
import { page, searchable } from '../support/searching.js';

const dated = (day) => `<meta property="article:published_time" content="${day}">`;
const teaser = (name, title, text) => `<article><h2><a href="/${name}">${title}</a></h2><p>${text}</p></article>`;
const range = (count) => Array.from({ length: count }, (_, at) => at);

describe('listings', () => {
  const trip = 'We took the kayak down the river, and saw a heron.';
  const post = `<title>A day out</title><h1><a href="/trip">A day out</a></h1><p>${trip} ${'It rained a lot. '.repeat(30)}</p>`;
  const teasers =
    teaser('trip', 'A day out', trip) + teaser('b', 'Ponds', 'Still water.') + teaser('c', 'Lakes', 'Deep water.');
  let index;
  before(async () => {
    index = await searchable({
      trip: post + teaser('b', 'Ponds', '') + teaser('c', 'Lakes', '') + teaser('d', 'Seas', ''),
      news: `<title>Club news</title>${dated('2000-01-01')}${teasers}`,
      'tags/river/': `<title>River</title><h1>River</h1>${teaser('trip', 'A day out', trip)}`,
      'tags/river/page/2/': `<title>River</title><h1>River</h1>${teaser('e', 'Floods', 'The river, the river.')}`,
      'tags/div': '<title>The div tag</title><p>It groups other elements, and has no meaning of its own at all.</p>',
      'manual/': `<title>Paddling manual</title>${['Rolling over', 'Wet exits', 'Bracing'].map((name, at) => `<li><a href="${at}">${name}</a>`).join('')}`,
      'manual/1': '<title>Leaving</title><p>Wet exits are the first thing in any paddling manual, so learn them.</p>',
    });
  });
  const reasons = async (query, options) =>
    Object.fromEntries(
      (await index.search(query, { explain: true, ...options })).results.map(({ url, explanation }) => [
        new URL(url).pathname,
        explanation.signals?.map(({ name }) => name).filter((name) => /^list/.test(name)) ?? [],
      ]),
    );

  it('rank below what they list, and the explanation says why', async () => {
    expect((await index.ranked('kayak heron'))[0]).to.equal('trip');
    expect(await reasons('kayak heron')).to.eql({ '/trip': [], '/news': ['listing'], '/tags/river/': ['listing'] });
    expect(await reasons('wet exits')).to.eql({ '/manual/1': [], '/manual/': ['list of links'] });
    expect(await reasons('elements')).to.eql({ '/tags/div': [] });
  });

  it('have no date, so that they do not lead their newest entry by date', async () => {
    expect((await index.search('club news')).results[0]).to.include({ url: 'http://s.test/news', date: undefined });
  });

  it('are found by their names, at their first page', async () => {
    expect((await index.search('river')).results[0]).to.include({ url: 'http://s.test/tags/river/', folded: 1 });
    expect((await index.ranked('club news'))[0]).to.equal('news');
    expect((await index.ranked('paddling manual'))[0]).to.equal('manual/');
  });
});

describe('a commit', () => {
  it('ranks below the file that it changed, unless the query asks for it', async () => {
    const { ranked } = await searchable({
      'repo/commit/': '<title>Add a step</title><pre>commit @@ -1,2 +1,3 @@ +refund_step()</pre>',
      'repo/tree/pay.py': `<title>pay.py</title><pre>refund_step() ${'pay(); '.repeat(9)} commit()</pre>`,
    });
    expect(await ranked('refund_step')).to.eql(['repo/tree/pay.py', 'repo/commit/']);
    expect((await ranked('refund_step commit'))[0]).to.equal('repo/commit/');
  });
});

describe('a page that says that it is not found', () => {
  const pages = {
    'canoe-hire': '<title>Page not found | Lakeside</title><p>Nothing lives at /canoe-hire.</p>',
    'canoe-sale': '<title>Lakeside</title><p>Sorry, the page canoe-sale could not be found.</p>',
    'canoe-club': '<title>Lakeside</title><p>There are no results for /canoe-club here.</p>',
    boats: '<title>Boats</title><p>You can hire a canoe at the jetty.</p>',
    'help/404': `<title>404 Not Found</title><p>${'A walrus may see this status when a link is broken. '.repeat(6)}</p>`,
    'help/import': '<title>Error: module not found</title><p>Install the walrus module.</p>',
  };

  it('is left out, unless it is asked for, while pages about errors stay', async () => {
    const { found } = await searchable(pages);
    expect(await found('canoe')).to.eql(['boats']);
    expect(await found('walrus')).to.eql(['help/404', 'help/import']);
    expect(await found('canoe', { fold: false })).to.have.length(4);
    expect(await found('lakeside page not found')).to.include('canoe-hire');
  });

  it('comes back by a rule with a boost of 1', async () => {
    const { found } = await searchable(pages, { rules: [{ match: '/canoe-club', boost: 1 }] });
    expect(await found('canoe')).to.eql(['boats', 'canoe-club']);
  });
});

describe('pages that share a title', () => {
  it('take their own headings, also those that were indexed before it was shared', async () => {
    const named = (name) =>
      page(name, `<title>Intranet</title><h1>Intranet</h1><h2>All about ${name}</h2><p>Some ${name}.</p>`);
    const { index, search } = await searchable([
      named('otters'),
      page('x', '<title>Untitled Document</title><h1>Voles</h1>'),
    ]);
    const titleOf = async (query) => (await search(query)).results[0].title;
    expect([await titleOf('otters'), await titleOf('voles')]).to.eql(['Intranet', 'Voles']);
    await index(['mink', 'stoats', 'hares'].map(named));
    expect(await titleOf('intitle:otters')).to.equal('All about otters');
    expect((await search('intranet otters')).partial).to.equal(false);
  });
});

describe('the posts of a series', () => {
  const day = (week) => new Date(Date.UTC(1998, 0, 1 + week * 7)).toISOString().slice(0, 10);
  // Later ones are a little longer, and so score a little less.
  const notes = (week) =>
    `<title>Release notes ${week}</title>${dated(day(week))}<p>Build b${week} is out${' now'.repeat(week / 20)}.</p>`;
  let index;
  before(async () => {
    index = await searchable({
      ...Object.fromEntries(range(70).map((week) => [`posts/r${week}`, notes(week)])),
      'posts/outage': `<title>Outage</title>${dated('2001-01-01')}<p>The release notes hid a backup fault.</p>`,
      'manual/backup': `<title>Backup</title>${dated('1995-01-01')}<p>Make a backup each night.</p>`,
      news: '<title>Latest outage news</title><p>None.</p>',
    });
  });

  it('come newest first, from any depth, and each on one page of results', async () => {
    expect(await index.ranked('release notes', { size: 3 })).to.eql(['posts/r69', 'posts/r68', 'posts/r67']);
    const all = await Promise.all([1, 2, 3].map((number) => index.ranked('release notes', { size: 30, page: number })));
    expect([all.flat().length, new Set(all.flat()).size]).to.eql([71, 71]);
    expect((await index.ranked('release notes 7'))[0]).to.equal('posts/r7');
  });

  it('give the last for "latest", with a notice, unless that is part of a name', async () => {
    const { results, notices } = await index.search('latest release notes');
    expect([results[0].url, notices[0].kind]).to.eql(['http://s.test/posts/r69', 'newest']);
    expect(await index.ranked('latest outage')).to.eql(['news']);
  });

  it('cost an old page of a manual nothing', async () => {
    const [first] = (await index.search('backup', { explain: true })).results;
    expect(first.url).to.equal('http://s.test/manual/backup');
    expect(first.explanation.signals?.filter(({ name }) => /series/.test(name)) ?? []).to.eql([]);
  });
});

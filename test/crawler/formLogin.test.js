import { expect } from 'chai';
import { actionIn, signsOut } from '#dist/crawler/frontier/urls/actionAddresses.js';
import { crawlFailure } from '#dist/scripts/cli/crawlText.js';
import { crawlOf, inlineParsers, rawContentOf, readCrawlSettings } from '../support/crawling.js';
import { PASSWORD, serveFormSite } from '../support/formSite.js';
import { closeSites, page, redirect, serveSite } from '../support/sites.js';

const quick = { parsers: inlineParsers };
const paths = (count) => Array.from({ length: count }, (_, index) => `/page-${String.fromCharCode(97 + index)}`);
const pagesAt = (all) => ({
  '/': page('Home', ...all),
  ...Object.fromEntries(all.map((path) => [path, page(`On ${path}`)])),
});

describe('a login form', () => {
  afterEach(closeSites);

  it('is sent once with its hidden fields and cookies, and no secret is stored', async () => {
    const site = await serveFormSite({
      '/': page('Home', '/echo', '/pay?csrf_token=secret-of-the-session'),
      '/echo': (_, id) =>
        page(`You are ${id} with ${PASSWORD.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')}`),
    });
    const crawl = await crawlOf(site.url(), site.settings({ word: '${WIKI_WORD}' }), {
      ...quick,
      variables: { WIKI_WORD: `${PASSWORD}\n` },
    });
    expect(site.posts.map(({ csrf, ...rest }) => [csrf.length, rest])).to.eql([
      [36, { user: 'ada', word: PASSWORD, go: '1' }],
    ]);
    expect(crawl.texts()).to.eql({ '/': 'Home', '/echo': 'You are *** with ***' });
    expect(crawl.pages().every((each) => each.private)).to.equal(true);
    expect(JSON.stringify(crawl.summary)).not.to.include('secret-of-the-session');
    expect(rawContentOf(crawl.data.root)).not.to.include('<more>');
  });

  it('is no page itself', async () => {
    const site = await serveFormSite({ '/': page('Home', '/enter', '/next'), '/next': page('Next') });
    expect((await crawlOf(site.url(), site.settings(), quick)).paths()).to.eql(['/', '/next']);
  });

  it('names a variable that is not set', async () => {
    const site = await serveFormSite({});
    const error = await crawlOf(site.url(), site.settings({ word: '${WIKI_WORD}' }), quick).catch((thrown) => thrown);
    expect([error.message, site.requests]).to.eql([
      `The login for ${site.host} needs the environment variable WIKI_WORD. Set it.`,
      [],
    ]);
  });

  it('tries a wrong password once, even over scheduled rounds, and keeps what is stored', async () => {
    const site = await serveFormSite(pagesAt(paths(3)));
    const crawl = await crawlOf(site.url(), site.settings(), quick);
    const settings = readCrawlSettings({ ...site.settings({ word: 'not-the-word' }), refresh: true });
    for (let round = 0; round < 2; round++) {
      await crawl.run([], {}, { ...quick, settings });
      expect(crawlFailure(crawl.summary).message)
        .to.include('did not take the name or password')
        .and.not.include('not-the-word');
    }
    expect([site.posts.length, crawl.paths().length]).to.eql([2, 4]);
  });

  it('takes an error page for a refusal, though parts of the site are open', async () => {
    const site = await serveFormSite({});
    Object.assign(site.routes, {
      '/': page('Open', '/a', '/b'),
      '/session': redirect('/oops'),
      '/oops': page('Wrong password.'),
    });
    expect((await crawlOf(site.url(), site.settings(), quick)).summary.failedLogins[0].reason).to.include('error page');
    expect(site.paths()).to.eql(['/enter', '/session', '/oops']);
  });

  it('sends nothing if a field is misnamed, or the form leads to another origin', async () => {
    const other = await serveSite({});
    const [site, leaky] = [await serveFormSite({}), await serveFormSite({}, { action: other.url('/take') })];
    const reasonFor = async (at, fields) =>
      (await crawlOf(at.url(), at.settings(fields), quick)).summary.failedLogins[0].reason;
    expect(await reasonFor(site, { nick: 'x' })).to.match(/has no field nick; it has .*user/);
    expect(await reasonFor(leaky)).to.include('another origin');
    expect([site.posts, other.requests]).to.eql([[], []]);
  });

  it('goes through an identity provider that asks in two steps', async () => {
    const steps = {
      '/login?state=7': '<form method=post action=/name><input name=user></form>',
      '/name': '<form method=post action=/word><input type=password name=word></form>',
      '/word': () => `<form method=post action="${site.url('/back')}"><input type=hidden name=proof value=1></form>`,
    };
    const provider = await serveSite(steps);
    const site = await serveSite({
      '/': ({ headers }) => (headers.cookie === 'in=1' ? page('Home') : redirect(provider.url('/login?state=7'))),
      '/back': redirect('/', 303, { 'set-cookie': 'in=1' }),
    });
    const login = { form: { url: provider.url('/login'), fields: { user: 'ada', word: PASSWORD } } };
    expect((await crawlOf(site.url(), { sites: { [site.origin]: { login } } }, quick)).texts()).to.eql({ '/': 'Home' });
  });

  const denials = {
    'a redirect': redirect('/enter'),
    'a 403': { status: 403 },
    'a form in the place of the page': { body: '<title>Log in</title><form><input type=password></form>' },
  };
  for (const [name, denial] of Object.entries(denials)) {
    it(`signs in again whenever the session ends in ${name}`, async () => {
      const site = await serveFormSite(pagesAt(paths(12)), { lasts: 5, denial });
      const crawl = await crawlOf(site.url(), site.settings(), quick);
      expect([crawl.paths(), crawl.summary.failedLogins]).to.eql([['/', ...paths(12)], []]);
      expect(site.posts.length).to.equal(3);
    });
  }

  it('does not sign in again for each page that this user may not see', async () => {
    const forbidden = Object.fromEntries(paths(10).map((path) => [path, { status: 403 }]));
    const site = await serveFormSite({ ...pagesAt(paths(12)), ...forbidden });
    const crawl = await crawlOf(site.url(), site.settings(), quick);
    expect([crawl.paths().length, crawl.summary.failedLogins]).to.eql([3, []]);
    expect(site.posts.length).to.be.at.most(3);
  });

  it('follows no link that acts, even through a redirect, unless it is a seed', async () => {
    const links = '<a href="/bye">Sign out</a> <a href="/x?id=3">Delete</a>';
    const site = await serveFormSite({
      '/': page('Home', '/logout', '/7/delete', '/go', '/help/edit') + links,
      '/go': redirect('/?do=edit'),
      '/help/edit': page('Help'),
    });
    const crawl = await crawlOf([site.url(), site.url('/help/edit')], site.settings(), quick);
    expect(site.opened).to.have.members(['/', '/go', '/help/edit']);
    expect((await crawl.why(site.url('/7/delete'))).text).to.include('name it as a seed');
  });

  it('tells actions from pages about them', () => {
    const acts = (target) => signsOut(`http://s.test${target}`) || actionIn(`http://s.test${target}`) !== undefined;
    const actions = `/w?title=Special:UserLogout /users/sign_out /?logout=1 /w?title=A&action=edit /w?veaction=edit /d?id=a&do=revert
      /Items/Delete/3 /issues/4/close /pages/removepage.action?id=1 /post.php?delete=3 /a?_wpnonce=ab12cd34 /b?sesskey=Xy12ab34 /wiki/a/_edit`;
    const pages = `/wiki/Delete /sql-delete.html /edit-your-profile /w?title=Edit /w?action=history /list?pageToken=abcdefgh /watch?v=1
      /2024/05/how-to-remove-stains /editor /news/update /docs/delete/index.html /search?q=delete /catalog-outlet`;
    expect(actions.split(/\s+/).filter((target) => !acts(target))).to.eql([]);
    expect(pages.split(/\s+/).filter(acts)).to.eql([]);
  });
});

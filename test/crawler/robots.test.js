import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { RobotsCache } from '#dist/crawler/fetch/robots/RobotsCache.js';
import { RobotsRules } from '#dist/crawler/fetch/robots/RobotsRules.js';
import { crawlOf } from '../support/crawling.js';
import { page, redirect, serveSite } from '../support/sites.js';

const anyPage = ({ url }) => page(`at ${Buffer.from(url).toString('hex')}`);
const rulesOf = (text) => new RobotsRules(Buffer.from(text), 'dowser');
const allowed = (text, paths) => paths.filter((path) => !rulesOf(text).forbiddingRule(path));

describe('robots.txt rules', () => {
  it('uses all groups for its own name, in any case, and otherwise those for everyone', () => {
    const text =
      'User-agent: *\nDisallow: /\n\nUser-agent: other\nUser-agent: DOWSER/2\nDisallow: /a\nuser-agent: dowser\ndisallow: /b';
    expect(allowed(text, ['/a', '/b', '/c'])).to.eql(['/c']);
    expect(allowed('User-agent: dowser-news\nDisallow: /a\nUser-agent: *\nDisallow: /b', ['/a', '/b'])).to.eql(['/a']);
    expect(allowed('User-agent: dowser\nDisallow:\nUser-agent: *\nDisallow: /', ['/a'])).to.eql(['/a']);
  });

  it('lets the longest rule decide, and Allow win a tie', () => {
    const text = 'User-agent: *\nDisallow: /a\nAllow: /a/b\nDisallow: /a/b/*.gif$\nDisallow: /t\nAllow: /t';
    expect(allowed(text, ['/a', '/a/b', '/a/b/c.gif', '/a/b/c.gif?x', '/t'])).to.eql(['/a/b', '/a/b/c.gif?x', '/t']);
  });

  it('compares escaped and plain spellings alike, except for reserved characters', () => {
    const text = 'User-agent: *\nDisallow: /voilà\nDisallow: /%62az\nDisallow: /x%2fy\nDisallow: /star%2A';
    expect(allowed(text, ['/voil%c3%a0', '/baz', '/x%2Fy', '/x/y', '/star*', '/start'])).to.eql(['/x/y', '/start']);
  });

  it('reads a file with a byte order mark, any line ends, comments and stray spaces', () => {
    const rule = rulesOf('\uFEFF user-agent : * # all\r\n\r  DISALLOW:/a  # why\rAllow: /b').forbiddingRule('/a');
    expect(rule).to.include({ line: 'DISALLOW:/a', lineNumber: 3 });
  });

  it('takes only its own Crawl-delay', () => {
    expect(
      rulesOf('User-agent: slow\nCrawl-delay: 60\n\nUser-agent: *\nCrawl-delay: 1.5\nDisallow: /a').crawlDelay,
    ).to.equal(1.5);
    expect(rulesOf('User-agent: *\nCrawl-delay: soon').crawlDelay).to.equal(0);
  });

  it('does not backtrack on a rule full of wildcards', () => {
    expect(allowed(`User-agent: *\nDisallow: /${'*a'.repeat(200)}b$`, [`/${'a'.repeat(4000)}`])).to.have.length(1);
  });
});

describe('the robots.txt cache', () => {
  it('asks again after a day, and keeps the old rules while the file is unreachable', async () => {
    const HOUR = 3600_000;
    let time = 0;
    const answers = [
      [200, 'User-agent: *\nDisallow: /a'],
      [503, ''],
      [200, ''],
    ];
    const get = async () => {
      const [status, text] = answers.shift();
      return { status, headers: {}, body: Buffer.from(text) };
    };
    const cache = new RobotsCache({ isPrivate: () => false }, 512 << 10, () => time);
    const stateAt = async (hours) => {
      time = hours * HOUR;
      return [Boolean(await cache.forbiddingRule({ url: 'https://s.test/a', get }, () => {})), answers.length];
    };
    expect([await stateAt(0), await stateAt(23), await stateAt(25), await stateAt(26)]).to.eql([
      [true, 2],
      [true, 2],
      [true, 1],
      [false, 0],
    ]);
  });
});

describe('crawling: robots', () => {
  const cases = [
    ['/find?sort=', ['/find?sort=up&colour=red'], []],
    ['/*?', ['/x', '/x?y=1'], ['/x']],
    ['/*%2F', ['/p/q', '/p%2Fq'], ['/p/q']],
  ];
  for (const [rule, links, fetched] of cases) {
    it(`matches Disallow: ${rule} against the URL as it is sent`, async () => {
      const site = await serveSite({
        '/robots.txt': `User-agent: *\nDisallow: ${rule}`,
        '/': page('home', ...links),
        '*': anyPage,
      });
      await crawlOf(site.url());
      expect(site.paths()).to.eql(['/', ...fetched]);
    });
  }

  const staffSite = (robots) =>
    serveSite({ '/robots.txt': robots, '/': page('home', '/team'), '/team': redirect('/staff/list'), '*': anyPage });
  const NO_STAFF = '# ours\nUser-agent: *\nDisallow: /staff/';

  it('checks the target of a redirect, and names the line that blocks it', async () => {
    const site = await staffSite(NO_STAFF);
    const crawl = await crawlOf(site.url());
    expect(site.paths()).to.eql(['/', '/team']);
    expect((await crawl.why(site.url('/team'))).text)
      .to.include('line 3')
      .and.include('Disallow: /staff/');
    expect(site.requests.map(({ headers }) => headers['user-agent'])).to.satisfy((agents) =>
      agents.every((agent) => /^Dowser\/\d/.test(agent)),
    );
  });

  for (const status of [503, 429]) {
    it(`fetches nothing while robots.txt answers ${status}, and everything once it is gone`, async () => {
      const site = await staffSite({ status });
      const crawl = await crawlOf(site.url());
      expect(site.paths()).to.eql([]);
      expect(crawl.summary.failedSeeds[0].reason).to.include('robots.txt').and.include(String(status));
      site.routes['/robots.txt'] = { status: 404 };
      expect((await crawl.run(site.url())).paths()).to.eql(['/', '/staff/list']);
    });
  }

  it('follows five redirects to a compressed robots.txt, and takes a sixth for no file', async () => {
    const site = await staffSite(redirect('/r/4'));
    for (let left = 1; left <= 5; left++) site.routes[`/r/${left}`] = redirect(`/r/${left - 1}`);
    site.routes['/r/0'] = { headers: { 'content-encoding': 'gzip' }, body: gzipSync(NO_STAFF) };
    expect((await crawlOf(site.url())).paths()).to.eql(['/']);
    site.routes['/robots.txt'] = redirect('/r/5');
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/staff/list']);
  });

  it('counts the first 512 KiB, without the line that the limit cuts', async () => {
    const start = `${NO_STAFF}\n`.padEnd((512 << 10) - '\nDisallow: /'.length, '#');
    const site = await staffSite(`${start}\nDisallow: /team\n`);
    await crawlOf(site.url());
    expect(site.paths()).to.eql(['/', '/team']);
  });

  it('ignores robots.txt only for a host that is named, and then fetches what was blocked', async () => {
    const [own, other] = [await staffSite(NO_STAFF), await staffSite(NO_STAFF)];
    const crawl = await crawlOf([own.url(), other.url()]);
    await crawl.run([], { ignoreRobots: own.host });
    expect(own.paths()).to.include('/staff/list');
    expect(other.paths()).to.not.include('/staff/list');
  });

  it('obeys robots meta tags, X-Robots-Tag and nofollow, but not comments or what is meant for others', async () => {
    const tagged = (tag, ...links) => ({ headers: { 'x-robots-tag': tag }, body: page(String(tag), ...links) });
    const site = await serveSite({
      '/': `${page('home', '/a', '/b', '/c', '/e', '/f', '/g', '/h')}<a rel="ugc NoFollow" href="/never1"></a><a rel=nofollow href="/also"></a>`,
      '/a': '<!-- <meta name=robots content=noindex> --><meta name=googlebot content=noindex><p>larch<a href=/also></a>',
      '/b': tagged('noindex'),
      '/c': '<META NAME="Robots" CONTENT="NoIndex, Follow"><a href=/d>',
      '/e': '<meta name=dowser content="nofollow noarchive"><p>elm<a href=/never2></a>',
      '/f': tagged(['otherbot: noindex, nofollow', 'max-image-preview: none']),
      '/g': tagged('Dowser: none', '/never3'),
      '/h': tagged('unavailable_after: 1 Jan 2099 00:00:00 GMT, nofollow', '/never4'),
      '*': anyPage,
    });
    const crawl = await crawlOf(site.url());
    expect(crawl.paths()).to.eql(['/', '/a', '/also', '/d', '/e', '/f', '/h']);
    expect(site.paths().join()).to.not.include('never');
    expect(crawl.entries().get(site.url('/e')).noarchive).to.equal(true);
    expect((await crawl.why(site.url('/never1'))).status).to.equal('nofollow');
  });
});

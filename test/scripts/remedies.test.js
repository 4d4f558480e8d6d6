import { expect } from 'chai';
import { Dowser } from 'dowser';
import { asFetchError } from '#dist/crawler/fetch/FetchError.js';
import { crawlFailure, describeSummary } from '#dist/scripts/cli/crawlText.js';
import { remedyFor } from '#dist/scripts/app/remedies.js';
import { page, redirect, serveSite } from '../support/sites.js';

const crawlOnce = (seeds) => new Dowser({ memory: true, threads: 1 }).crawl(seeds, { maxPageSize: 0.002 });

describe('the remedy for a failed seed', () => {
  it('fits what the crawler met', async () => {
    const pdf = { headers: { 'content-type': 'application/pdf' }, body: '%PDF-1.4' };
    const cases = {
      '/report': [pdf, 'with that flag'],
      '/to-report': [redirect('/login-noindex.pdf'), 'with that flag'],
      '/closed': [page('closed'), '--ignore-robots'],
      '/staff': [{ status: 401 }, "site's login"],
      '/refused': [{ status: 403 }, 'let this crawler in'],
      '/absent': [{ status: 404 }, 'Check the path'],
      '/app': ['<!doctype html><div id="root"></div><script src="/app.js"></script>', '--render auto'],
      '/circle': [redirect('/circle'), 'in a browser'],
      '/big': [page('large '.repeat(1000)), '--max-page-size'],
    };
    const site = await serveSite({
      ...Object.fromEntries(Object.entries(cases).map(([path, [answer]]) => [path, answer])),
      '/login-noindex.pdf': pdf,
      '/robots.txt': 'User-agent: *\nDisallow: /closed',
    });
    const lines = describeSummary(await crawlOnce(Object.keys(cases).map((path) => site.url(path))), 0);
    for (const [path, [, remedy]] of Object.entries(cases))
      expect(
        lines.findLast((line) => line.startsWith(`  ${site.url(path)} (`)),
        path,
      ).to.include(remedy);
  });

  it('names the noindex of a seed, also behind a redirect', async () => {
    const site = await serveSite({
      '/': redirect('/home'),
      '/home': `<meta name="robots" content="noindex">${page('home')}`,
    });
    expect(crawlFailure(await crawlOnce(site.url())).message).to.include('take the noindex out');
  });

  it('tells the faults of certificates and servers apart', () => {
    const failure = (code) => asFetchError(Object.assign(new Error(code), { code })).message;
    for (const [reason, remedy] of [
      [failure('DEPTH_ZERO_SELF_SIGNED_CERT'), 'PEM file'],
      [failure('CERT_HAS_EXPIRED'), 'renewed'],
      [failure('ERR_TLS_CERT_ALTNAME_INVALID'), 'host name'],
      [failure('UNABLE_TO_VERIFY_LEAF_SIGNATURE'), 'certificate chain'],
      [failure('ENOTFOUND'), 'spelling'],
      [failure('ERR_SSL_WRONG_VERSION_NUMBER'), 'Begin the address with http://'],
      ['HTTP 429', '--delay'],
      ['HTTP 503', 'has a fault'],
      [failure('ECONNREFUSED'), 'that the site is up'],
    ])
      expect(remedyFor(reason), reason).to.include(remedy);
  });
});

import { expect } from 'chai';
import fc from 'fast-check';
import { cleanPageUrl, cleanUrl, parseWebUrl, urlKey } from '#dist/common/index.js';
import { LinkResolver } from '#dist/common/platform/urls/LinkResolver.js';

const pieces = [
  'a',
  'B',
  '/',
  '//',
  '.',
  '..',
  '../',
  './',
  '%',
  '%2',
  '%2F',
  '%7e',
  '%25',
  '4',
  '1',
  '?',
  '&',
  '=',
  '#',
  ';',
  ' ',
  'é',
  ':',
  '~',
  '-',
  'utm_x=1',
  '\\',
  ';jsessionid=1',
];
const hrefs = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
const seeded = { seed: 7, numRuns: 5000 };

describe('URLs', () => {
  it('gives a key that is its own key', () => {
    fc.assert(
      fc.property(hrefs, (href) => {
        const key = urlKey(cleanUrl(new URL(`http://s.test/${href}`)));
        expect(urlKey(key)).to.equal(key);
      }),
      seeded,
    );
  });

  it('keeps the order of a repeated parameter, and the case of a path', () => {
    expect(urlKey('http://s.test/?b=1&a=2&a=1')).to.equal('http://s.test/?a=2&a=1&b=1');
    expect(urlKey('http://s.test/A')).to.not.equal(urlKey('http://s.test/a'));
  });

  it('resolves every link as the URL parser does', () => {
    const bases = fc.constantFrom('http://s.test/', 'https://s.test:8443/a/b/c.html?q=/x/', 'http://s.test//a//b/');
    fc.assert(
      fc.property(bases, hrefs, (base, href) => {
        const parsed = parseWebUrl(href, base);
        expect(new LinkResolver(new URL(base), 'UTF-8').resolve(href)).to.equal(parsed && cleanPageUrl(parsed));
      }),
      seeded,
    );
  });

  it("leaves no route of one page's link to the links of the next", () => {
    const resolve = (href) => new LinkResolver(new URL('http://s.test/'), 'UTF-8').resolve(href);
    expect(resolve('list?p=2#\t/route')).to.equal('http://s.test/list?p=2#/route');
    expect(resolve('list?p=2')).to.equal('http://s.test/list?p=2');
  });
});

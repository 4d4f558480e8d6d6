import { expect } from 'chai';
import {
  fieldSettings,
  InputError,
  ruleSettings,
  SettingSources,
  perSiteSettings,
  sitesByHost,
  UrlRules,
} from '#dist/common/index.js';

const read = (values) =>
  new SettingSources({}, {}, { path: 'dowser.json', values }).read({
    ...perSiteSettings,
    ...ruleSettings,
    ...fieldSettings,
  });

describe("the owner's settings", () => {
  it('finds a site under its host, however it is named', () => {
    const { sites } = read({
      sites: {
        ' Wiki.example.org ': { Name: ' Wiki ', exclude: '/old/' },
        'https://wiki.example.org/': { 'ignore-robots-tags': 'yes' },
        'intranet:8080': { keep: 'main' },
      },
    });
    expect(Object.fromEntries(sitesByHost(sites))).to.deep.equal({
      'wiki.example.org': { name: 'Wiki', exclude: ['/old/'], ignoreRobotsTags: true },
      'intranet:8080': { keep: ['main'] },
    });
  });

  it('lets the last rule win, and adds labels up', () => {
    const rules = new UrlRules(
      read({
        rules: [
          { match: '/docs/', boost: 2, labels: 'Docs' },
          { match: '/docs/*/old', boost: '0.5', labels: ['Old', 'Docs'] },
          { match: '/docs/', index: false },
        ],
      }).rules,
    );
    const old = 'https://example.org/docs/1/old';
    expect([old, 'https://example.org/docs/', 'https://example.org/'].map((url) => rules.boost(url))).to.deep.equal([
      0.5, 2, 1,
    ]);
    expect(rules.labels(old)).to.deep.equal(['Docs', 'Old']);
    expect(rules.deciding(old, 'index').index).to.equal(false);
  });

  it('takes a field from a selector, an attribute or a meta tag', () => {
    const fields = { Author: '.byline', due: { selector: 'time', attribute: 'datetime' }, kind: { meta: 'og:type' } };
    expect(read({ fields }).fields).to.deep.equal({
      author: { selector: '.byline' },
      due: { selector: 'time', attribute: 'datetime' },
      kind: { selector: 'meta[name="og:type" i], meta[property="og:type" i]', attribute: 'content' },
    });
  });

  for (const [values, message] of [
    [
      {
        rules: [
          { match: '/a', boost: 2 },
          { match: '^/b', boost: 2 },
        ],
      },
      'rules > item 2 > match must be a part of',
    ],
    [{ rules: [{ match: ' ', index: false }] }, 'rules > item 1 > match must not be empty'],
    [{ rules: [{ boost: 2 }] }, 'rules > item 1 > match is missing'],
    [{ rules: [{ match: '/a' }] }, 'rules > item 1 must have boost'],
    [{ rules: [{ match: '/a', boost: -1 }] }, 'rules > item 1 > boost must be a number'],
    [{ sites: { 'a.org': { exclude: ['/a', '/b/.*'] } } }, 'sites > a.org > exclude > item 2 must be a part of'],
    [{ sites: { 'a.org': { drop: 'p:has(a)' } } }, 'sites > a.org > drop must be CSS selectors'],
    [{ fields: { author: 'div[' } }, 'fields > author must be a CSS selector'],
    [{ fields: { author: {} } }, 'fields > author must have either selector or meta'],
    [{ fields: { 'my field': 'p' } }, 'fields > my field must be a name'],
  ]) {
    it(`says where: ${message}`, () => {
      expect(() => read(values)).to.throw(InputError, `In dowser.json, ${message}`);
    });
  }
});

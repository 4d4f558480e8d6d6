import { expect } from 'chai';
import fc from 'fast-check';
import { checkIndex, Indexer, readIndexFacts } from '#dist/indexer/index.js';
import { aliasEntry, appendToLog, deletionEntry } from '../support/pageLog.js';
import { answersTo, memoryFolder, page } from '../support/searching.js';

const WORDS = ['otter', 'otters', 'stoat', 'running', 'runs', 'the', 'max_retry', 'häuser', '図書館', 'c++'];
const QUERIES = [
  ...WORDS,
  'otter stoat',
  '"the otter"',
  'ott*',
  'stoat -runs',
  'retry',
  'haus',
  'footer',
  'site:a.test',
];

const url = fc
  .tuple(fc.constantFrom('a.test', 'a.test', 'b.test'), fc.nat(7))
  .map(([host, n]) => `http://${host}/${n}`);
const text = (maxLength) => fc.array(fc.constantFrom(...WORDS), { maxLength }).map((words) => words.join(' '));
const html = fc
  .tuple(
    fc.constantFrom('en', 'de'),
    text(2),
    text(3),
    text(12),
    fc.array(fc.tuple(url, text(2)), { maxLength: 3 }),
    fc.boolean(),
  )
  .map(([language, title, heading, body, links, hasFooter]) => {
    const anchors = links.map(([target, label]) => `<a href="${target}">${label}</a> `).join('');
    const footer = hasFooter ? '<p>the otter footer' : '';
    return `<html lang=${language}><title>${title}</title><h2 id=top>${heading}</h2><p>${body}<p>${anchors}${footer}`;
  });
const entry = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.tuple(url, html).map(
      ([address, source]) =>
        () =>
          page(address, source),
    ),
  },
  url.map((address) => () => deletionEntry(address)),
  fc.tuple(url, url).map(
    ([address, target]) =>
      () =>
        aliasEntry(address, target),
  ),
);
const step = fc.record({ entries: fc.array(entry, { minLength: 1, maxLength: 10 }), purge: fc.boolean() });

describe('an index built in increments', () => {
  it('gives the same results, scores and snippets as one built at once', async () => {
    const steps = fc.array(step, { minLength: 2, maxLength: 8 });
    const property = fc.asyncProperty(steps, fc.constantFrom(1, 400, 1e6), async (increments, batchBytes) => {
      const [stepwise, atOnce] = [memoryFolder(), memoryFolder()];
      for (const { entries, purge } of increments) {
        for (const data of [stepwise, atOnce])
          await appendToLog(
            data,
            entries.map((make) => make()),
          );
        await new Indexer(stepwise, { batchBytes }).update({ purge });
      }
      await new Indexer(atOnce).update();
      expect(checkIndex(stepwise)).to.deep.equal([]);
      expect(readIndexFacts(stepwise).pages).to.equal(readIndexFacts(atOnce).pages);
      expect(await answersTo(stepwise, QUERIES)).to.deep.equal(await answersTo(atOnce, QUERIES));
    });
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });
});

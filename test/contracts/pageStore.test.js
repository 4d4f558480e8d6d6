import { randomBytes } from 'node:crypto';
import { expect } from 'chai';
import { aliasEntry, deletionEntry, pageEntry } from '../support/pageLog.js';
import { stage } from '../support/stage.js';

const outcome = (key, status, more) => ({ kind: 'outcome', key, status, at: 1e12 + 7, ...more });
const htmlOf = (record) => record && Buffer.from(record.raw).toString();

describe('the page store seam', () => {
  let place;
  beforeEach(() => (place = stage.storePlace()));

  async function current() {
    const found = {};
    for await (const record of place.open().current()) found[record.key] = record.target ?? htmlOf(record);
    return found;
  }

  it('gives each URL once, as its last page or alias', async () => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => `http://s.test/${name}`);
    await place.write([pageEntry(a, '<p>a1'), pageEntry(b, '<p>b'), pageEntry(c, '<p>c')]);
    await place.write([pageEntry(a, '<p>a2'), aliasEntry(b, a), deletionEntry(c), outcome(a, 'failed')]);
    expect(await current()).to.eql({ [a]: '<p>a2', [b]: a });
  });

  it('gives a page by its key and number, and the version before it too', async () => {
    const key = 'http://s.test/';
    await place.write([pageEntry(key, '<p>one', { noarchive: true })]);
    await place.write([pageEntry(key, '<p>two')]);
    const store = place.open();
    expect(htmlOf(await store.page({ key, sequence: 2 }))).to.equal('<p>two');
    expect(await store.page({ key, sequence: 1 })).to.deep.include({
      header: pageEntry(key, '', { noarchive: true }).header,
      rawLength: 6,
    });
    expect(await store.page({ key: 'http://s.test/other', sequence: 1 })).to.equal(undefined);
    expect(await store.page({ key, sequence: 3 })).to.equal(undefined);
  });

  it('tells apart keys that differ in case or far from their start, and keeps any text', async () => {
    const long = `http://s.test/${'x'.repeat(4000)}`;
    const pages = {
      'http://s.test/A': "<title>😀 '\\ ?</title>upper",
      'http://s.test/a': '<p>lower \0',
      [`${long}1`]: '<p>1',
      [`${long}2`]: '<p>2',
    };
    await place.write(Object.entries(pages).map(([url, html]) => pageEntry(url, html)));
    expect(await current()).to.eql(pages);
  });

  it('keeps a page of the largest size that does not compress, with all its text and links', async () => {
    const links = Array.from({ length: 5000 }, (_, at) => `<a href=/${at}>link ${at}</a>`).join('');
    const entry = pageEntry('http://s.test/', `${links}<p>${randomBytes(14 << 20).toString('base64')}`);
    entry.raw = randomBytes(20 << 20);
    await place.write([entry]);
    const { raw, parsed } = await place.open().page({ key: entry.key, sequence: 1 });
    expect([Buffer.compare(raw, entry.raw), Buffer.compare(parsed, entry.parsed)]).to.eql([0, 0]);
  });

  it('tells what a URL is, what led to it, and what has happened to it since', async () => {
    const [page, moved, failed] = ['page', 'moved', 'failed'].map((name) => `http://s.test/${name}`);
    await place.write([
      outcome(page, 'queued', { from: 'http://s.test/' }),
      outcome(failed, 'failed', { detail: 'HTTP 500' }),
    ]);
    await place.write([
      pageEntry(page, '<p>page'),
      aliasEntry(moved, page),
      outcome(moved, 'redirect', { detail: page }),
    ]);
    const histories = await place.open().histories([page, moved, failed, 'http://s.test/never']);
    const told = [...histories].map(([key, { from, page, target, outcome }]) => [
      key,
      from,
      page?.sequence,
      target,
      outcome?.status,
      outcome?.detail,
      outcome?.at,
    ]);
    expect(told).to.have.deep.members([
      [page, 'http://s.test/', 3, undefined, undefined, undefined, undefined],
      [moved, undefined, undefined, page, 'redirect', page, 1e12 + 7],
      [failed, undefined, undefined, undefined, 'failed', 'HTTP 500', 1e12 + 7],
    ]);
  });

  it('lacks none of the records that it was given', async () => {
    await place.write([pageEntry('http://s.test/a', '<p>a'), deletionEntry('http://s.test/b')]);
    const names = [
      { key: 'http://s.test/a', sequence: 1 },
      { key: 'http://s.test/b', sequence: 2 },
    ];
    expect(await place.open().lacking(names)).to.eql(new Set());
    expect(await place.open().bytes()).to.be.above(0);
  });
});

import { hash, randomBytes } from 'node:crypto';
import { expect } from 'chai';
import { ServiceError } from '#dist/common/index.js';
import { eventually } from '../support/cli.js';
import { aliasEntry, deletionEntry, pageEntry } from '../support/pageLog.js';
import { stage } from '../support/stage.js';

function comparable(record) {
  if (record.kind !== 'page') return { ...record };
  const { key, sequence, header, parsed, raw, parsedLength = parsed.length, rawLength = raw.length } = record;
  return { key, sequence, header, parsedLength, rawLength, digests: [hash('sha1', parsed), hash('sha1', raw)] };
}

describe('the page topic seam', () => {
  let place;
  let last;
  beforeEach(() => ([place, last] = [stage.topicPlace(), 0]));

  async function publish(entries) {
    const records = entries.map((entry) => ({ ...entry, sequence: (last += 3) }));
    await place.use(async (writer) => {
      records.forEach(({ sequence }, at) => writer.append(entries[at], sequence));
      await writer.sync();
      await writer.publish();
    });
    return records.map(comparable);
  }

  async function received() {
    const records = [];
    await place.subscribe().drain(async (batch) => void records.push(...batch.map(comparable)));
    return records.sort((a, b) => a.sequence - b.sequence);
  }

  it('keeps every kind of record, whole, for a subscriber that comes later', async () => {
    const published = await publish([
      pageEntry('http://a.test/é', '<title>Ünï 😀</title><a href=/b>b</a>', { private: true }),
      aliasEntry('http://a.test/old', 'http://a.test/é'),
      { ...deletionEntry('http://a.test/gone'), erase: true },
      {
        kind: 'outcome',
        key: 'http://a.test/x',
        status: 'failed',
        detail: 'line\nbreak',
        from: 'http://a.test/',
        at: 5,
      },
    ]);
    expect(await place.subscribe().lag()).to.be.above(0);
    expect(await received()).to.eql(published);
    expect(await place.subscribe().lag()).to.equal(0);
    expect(await received()).to.eql([]);
  });

  it('carries many records, and a large page that does not compress', async () => {
    const large = { ...pageEntry('http://a.test/large', '<p>large'), raw: randomBytes(14 << 20) };
    const published = await publish([
      large,
      ...Array.from({ length: 700 }, (_, at) => pageEntry(`http://a.test/${at}`, `<p>${at}`)),
    ]);
    expect(await received()).to.eql(published);
  });

  it('gives nothing that was not synced', async () => {
    await place.use(async (writer) => writer.append(deletionEntry('http://a.test/'), 1));
    expect(await received()).to.eql([]);
  });

  it('gives a batch again if its write failed', async () => {
    const published = await publish([pageEntry('http://a.test/', '<p>one'), deletionEntry('http://a.test/two')]);
    const failure = new ServiceError('the store is down');
    expect(
      await place
        .subscribe()
        .drain(() => Promise.reject(failure))
        .catch((error) => error),
    ).to.equal(failure);
    await eventually(async () => (await place.subscribe().lag()) >= 2);
    expect(await received()).to.eql(published);
  });
});

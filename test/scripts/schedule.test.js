import { expect } from 'chai';
import { crawlSettings, DataFolder, pageLimitSettings, SettingSources } from '#dist/common/index.js';
import { FolderBackend, parseSeeds } from '#dist/crawler/index.js';
import { Application } from '#dist/scripts/app/Application.js';
import { RefreshSchedule } from '#dist/scripts/app/RefreshSchedule.js';
import { eventually } from '../support/cli.js';
import { page, serveSite } from '../support/sites.js';
import { itInFolder, stage } from '../support/stage.js';

const DAY = 86_400_000;

describe('the refresh schedule', () => {
  const weekly = (stored) => {
    const schedule = new RefreshSchedule(7 * DAY);
    schedule.read(stored);
    return schedule;
  };

  it('counts from the last run where no refresh is stored, and later runs do not put that off', () => {
    const schedule = weekly({ status: { updatedAt: 0 } });
    schedule.read({ refreshedAt: 5 * DAY, status: { updatedAt: 5 * DAY } });
    expect(schedule.dueAt(5 * DAY)).to.equal(7 * DAY);
  });

  it('does not repeat at once a refresh that stored no time, and tries a failed one again soon', () => {
    const schedule = weekly({ refreshedAt: 365 * DAY });
    schedule.roundEnded(DAY);
    expect(schedule.dueAt(DAY)).to.equal(8 * DAY);
    schedule.roundFailed(8 * DAY);
    expect(schedule.dueAt(8 * DAY)).to.equal(8 * DAY + 5 * 60_000);
  });
});

describe('the crawl controller', () => {
  const realNow = Date.now;
  const setClock = (days) => (Date.now = () => realNow() + days * DAY);
  let application, site, job, notices;

  beforeEach(async () => {
    site = await serveSite({ '/': page('otter') });
    const settings = new SettingSources({ ...stage.setupFlags(), threads: 1 });
    application = new Application(settings);
    notices = [];
    job = {
      setup: application.setup,
      settings: { ...settings.read({ ...crawlSettings, ...pageLimitSettings }), threads: 1 },
      seeds: parseSeeds([{ text: site.url(), source: 'seed', relativeTo: '.' }]),
      listener: { onNotice: (notice) => notices.push(notice) },
    };
  });
  afterEach(() => {
    Date.now = realNow;
    return application.close();
  });

  /** Starts a weekly schedule on that day, and stops it once it waits. */
  async function startOnDay(day) {
    setClock(day);
    const stop = new AbortController();
    let dueAt;
    const onScheduled = (time) => stop.abort((dueAt = time));
    await application.crawls.schedule(job, { every: 7 * DAY, signal: stop.signal, onScheduled });
    const { isRefresh, error } = application.crawls.lastRound;
    expect(error).to.equal(undefined);
    return { isRefresh, dueOnDay: Math.round((dueAt - realNow()) / DAY) };
  }

  it('runs quick rounds between the full ones, and does not put those off', async () => {
    const stop = new AbortController();
    const rounds = [];
    const onRound = ({ isRefresh }) => {
      rounds.push(isRefresh);
      if (rounds.length === 3) setClock(8);
      if (rounds.length === 4) stop.abort();
    };
    await application.crawls.schedule(job, { every: 7 * DAY, quickEvery: 10, signal: stop.signal, onRound });
    expect(rounds).to.eql([false, false, false, true]);
    expect(site.paths()).to.eql(['/', '/', '/', '/']);
  });

  it('refreshes on day seven, though it is restarted every five days', async () => {
    expect(await startOnDay(0)).to.eql({ isRefresh: false, dueOnDay: 7 });
    expect(await startOnDay(5)).to.eql({ isRefresh: false, dueOnDay: 7 });
    expect(site.paths()).to.eql(['/']);
    expect(await startOnDay(10)).to.eql({ isRefresh: true, dueOnDay: 17 });
    expect(site.paths()).to.eql(['/', '/']);
  });

  it('refreshes at once if the clock was a year ahead', async () => {
    setClock(365);
    await application.crawls.crawl(job);
    expect(await startOnDay(0)).to.eql({ isRefresh: true, dueOnDay: 7 });
  });

  itInFolder('lets a round follow the commands that hold the crawl and the index', async () => {
    const held = [
      await new FolderBackend(new DataFolder(application.data.root)).open(),
      await application.openIndexer(),
    ];
    const running = application.crawls.schedule(job);
    await eventually(() => notices.some((notice) => notice.includes('Another command')));
    for (const lock of held) await lock.close();
    await running;
    expect(application.crawls.lastRound.report).to.include({ pages: 1 });
  });

  itInFolder('leaves indexing to an indexer that follows the crawl already', async () => {
    const [other, stop] = [await application.openIndexer(), new AbortController()];
    const following = other.follow({ signal: stop.signal, pollMs: 20 }).finally(() => other.close());
    await application.crawls.schedule(job).finally(() => stop.abort());
    expect(application.crawls.lastRound.summary).to.include({ pages: 1 });
    expect(await following).to.include({ pages: 1 });
  });
});

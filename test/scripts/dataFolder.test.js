import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { Dowser } from 'dowser';
import { DataFolder } from '#dist/common/index.js';
import { outdatedIndex } from '#dist/indexer/index.js';
import { eventually, runDowser, startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';
import { copyReleasedFolder } from '../upgrade/releasedData.js';

const onDisk = (fault) => ({
  env: { DISK_FAULT: fault, NODE_OPTIONS: `--import=${import.meta.resolve('../support/brokenDisk.js')}` },
});

describe('a data folder in trouble', () => {
  let site, sound, server;
  afterEach(() => server?.kill('SIGKILL'));

  /** A copy of a folder with one indexed page, less the named parts. */
  async function folderWithout(...parts) {
    site = await serveSite({ '/': page('otter') }, { port: site?.port });
    if (!sound) {
      const dowser = new Dowser({ data: (sound = temporaryFolder()), threads: 1 });
      await dowser.crawl(site.url());
      await dowser.index();
    }
    const data = temporaryFolder();
    cpSync(sound, data, { recursive: true });
    for (const part of parts) rmSync(join(data, part), { recursive: true });
    return data;
  }

  for (const [fault, state] of [
    ['ENOSPC', 'full'],
    ['EROFS', 'read-only'],
  ]) {
    it(`is served, and checks as sound, on a disk that is ${state}`, async () => {
      const data = await folderWithout();
      server = startDowser(['start', '--data', data, '--port', 0, '--threads', 1], onDisk(fault));
      const check = await runDowser(['check', '--data', data], onDisk(fault));
      expect(check.code, check.stderr).to.equal(0);
      expect(check.stdout).to.include('Store: no damage').and.include(`is ${state}`);
      const [, origin] = await eventually(() => /Ready: (\S+)\/searchPage/.exec(server.stderr));
      expect(server.stderr).to.include(`The disk that holds ${data}`).and.include(`is ${state}`);
      expect((await (await fetch(`${origin}/api/search?q=otter`)).json()).total).to.equal(1);
    });
  }

  it('says that its pages are missing, crawls no manual, and fetches them again when asked', async () => {
    const data = await folderWithout('pages');
    for (const name of ['crawl', 'check']) {
      const { code, stderr } = await runDowser([name, '--data', data]);
      expect([code, stderr.includes(`${join(data, 'pages')} is missing`)], stderr).to.eql([1, true]);
    }
    expect(existsSync(join(data, 'manual'))).to.equal(false);
    const dowser = new Dowser({ data, threads: 1 });
    await dowser.crawl([], { refresh: true });
    expect(await dowser.index()).to.include({ pages: 1 });
  });

  it('exports nothing without its catalog, until a crawl has written that anew', async () => {
    const data = await folderWithout();
    for (const name of readdirSync(join(data, 'pages')))
      if (name.startsWith('catalog')) rmSync(join(data, 'pages', name));
    expect((await runDowser(['export', '-', '--data', data])).stderr).to.include('catalog-*.json is missing');
    expect(await new Dowser({ data, threads: 1 }).crawl()).to.include({ pages: 1 });
    expect([new DataFolder(data).missingParts(), site.paths()]).to.eql([[], []]);
  });

  it('names every part that is missing, and still searches', async () => {
    const data = await folderWithout('pages', 'crawl');
    const { stdout, stderr } = await runDowser(['search', 'otter', '--data', data]);
    expect(stderr).to.include(`${join(data, 'pages')} and ${join(data, 'crawl')} are missing`);
    expect(stdout).to.include(site.url());
  });

  describe('with an index of an earlier release', () => {
    let data;
    const isOutdated = () => outdatedIndex(new DataFolder(data)) !== undefined;
    beforeEach(() => {
      data = join(copyReleasedFolder(), 'data');
      expect(isOutdated()).to.equal(true);
    });

    it('is rebuilt by serve', async () => {
      server = startDowser(['serve', '--data', data, '--port', 0, '--threads', 1]);
      await eventually(() => !isOutdated());
    });

    it('is rebuilt by the library', async () => {
      const dowser = new Dowser({ data, threads: 1 });
      await dowser.search('otter').finally(() => dowser.close());
      expect(isOutdated()).to.equal(false);
    });

    it('is rebuilt by search, or searched as it is on a read-only disk', async () => {
      const args = ['search', 'otter', '--data', data];
      const { code, stderr } = await runDowser(args, onDisk('EROFS'));
      expect([code, stderr.includes('is read-only'), isOutdated()], stderr).to.eql([0, true, true]);
      expect([(await runDowser(args)).code, isOutdated()]).to.eql([0, false]);
    });
  });
});

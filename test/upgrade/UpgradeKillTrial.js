import { readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { ALL, INDEXED, NOT_YET_FETCHED, REMOVED, serveFixtureWeb, STORED } from '../fixtures/release-0.1/web.js';
import { dowserJson, eventually, startDowser } from '../support/cli.js';
import { copyReleasedFolder, expectServed, expectSound, expectStored } from './releasedData.js';

const QUIET_MS = 8000;

/** Kills the first run of a command on the released data folder, which is when its formats are migrated. */
export class UpgradeKillTrial {
  constructor(args) {
    this.args = args;
  }

  /** How many changes to the files an unbroken run makes. */
  async countWrites() {
    const web = await serveFixtureWeb();
    const { writes } = await this.#run({ cwd: copyReleasedFolder(), env: web.env }, Infinity);
    await web.close();
    return writes;
  }

  /** Kills the command at that change, and then expects all of the data. Resolves to whether the kill came in time. */
  async killAt(write) {
    const web = await serveFixtureWeb();
    const options = { cwd: copyReleasedFolder(), env: web.env };
    const { wasKilled } = await this.#run(options, write);
    await expectServed(INDEXED, options);
    await dowserJson(['crawl', '--threads', 1], options);
    const mayFetch = this.args.includes('--refresh') ? ALL : NOT_YET_FETCHED;
    for (const page of [...STORED, REMOVED])
      if (!mayFetch.includes(page)) expect(web.requested).to.not.include(page.url);
    expect(await dowserJson(['index', '--threads', 1], options)).to.include({ pages: ALL.length });
    await expectStored(ALL, options);
    await expectSound(ALL, options);
    await web.close();
    return wasKilled;
  }

  async #run(options, killAt) {
    const command = startDowser(this.args, options);
    let [writes, isOver, lastWriteAt] = [0, false, performance.now()];
    const onWrite = () => {
      lastWriteAt = performance.now();
      if (++writes === killAt) command.kill('SIGKILL');
    };
    const data = join(options.cwd, 'data');
    const folders = readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isDirectory());
    const watchers = [data, ...folders.map(({ parentPath, name }) => join(parentPath, name))].map((folder) =>
      watch(folder, onWrite),
    );
    void command.finished.then(() => (isOver = true));
    // A server migrates while it answers, so its run is over once it finds a page and writes no more.
    const isServing = async () => {
      const origin = /Search: (http:\/\/[^/]+)/.exec(command.stderr)?.[1];
      if (!origin) lastWriteAt = performance.now();
      if (performance.now() - lastWriteAt < QUIET_MS) return false;
      const reply = await fetch(`${origin}/api/search?q=${INDEXED[0].word}`).catch(() => undefined);
      return reply?.ok && (await reply.json().catch(() => undefined))?.total > 0;
    };
    await eventually(async () => isOver || (await isServing()), 60_000);
    const wasOver = isOver;
    command.kill('SIGKILL');
    const { code, stderr } = await command.finished;
    for (const watcher of watchers) watcher.close();
    const wasKilled = code !== 0 && writes >= killAt;
    if (wasOver && !wasKilled) expect(code, stderr).to.equal(0);
    return { writes, wasKilled };
  }
}

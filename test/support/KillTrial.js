import { mkdirSync, watch } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { DataFolder } from '#dist/common/index.js';
import { SearchService } from '#dist/ranker/index.js';
import { serveChangingSite } from './changingSite.js';
import { dowserJson, startDowser } from './cli.js';
import { TestCrawl } from './crawling.js';
import { temporaryFolder } from './folders.js';

const PAGES = 400;
const QUERIES = ['common', 'group3', 'revised', '"common wc"', 'first group1'];
/** The requests in flight, the pages that wait for a parser, and the visits that may be uncommitted. */
const MAX_REFETCHED = 8 + 16 + 96;

/** Runs the same commands unbroken and with seeded kills, and compares what they leave. */
export class KillTrial {
  static async prepare() {
    const trial = new KillTrial();
    trial.site = await serveChangingSite(PAGES);
    const crawl = ['crawl', trial.site.url(), '--max-pages', 0, '--concurrency', 8, '--threads', 1];
    trial.steps = [
      { edition: 1, args: crawl },
      { edition: 1, args: ['index'] },
      { edition: 2, args: [...crawl, '--refresh'] },
      { edition: 2, args: ['index'] },
      // This rewrites the page log and merges the segments.
      { edition: 2, args: ['remove', trial.site.url('/page/1*')] },
    ];
    const data = newFolder();
    for (const step of trial.steps) {
      trial.site.forget();
      step.writes = (await trial.#run(data, step, Infinity)).writes;
      step.requests = trial.site.paths().length;
    }
    trial.expected = await contentsOf(data);
    return trial;
  }

  /** Kills each command up to `attempts` times before it may finish. Resolves to the names of the commands killed. */
  async run(seed, attempts) {
    const moments = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: this.steps.length * attempts });
    const data = newFolder();
    const killed = [];
    for (const step of this.steps) {
      this.site.forget();
      let kills = 0;
      for (let isDone = false; !isDone;) {
        // Later attempts have less left to do.
        const killAt =
          kills < attempts ? 1 + Math.floor((moments.pop() / 1000) * (step.writes / (kills + 1))) : Infinity;
        isDone = !(await this.#run(data, step, killAt)).wasKilled;
        if (!isDone) kills++;
      }
      killed.push(...Array(kills).fill(step.args[0]));
      if (step === this.steps[0])
        expect(this.site.paths().length - step.requests, `refetched with seed ${seed}`).to.be.at.most(
          kills * MAX_REFETCHED,
        );
    }
    expect(await contentsOf(data), `seed ${seed}`).to.eql(this.expected);
    return killed;
  }

  /** Kills go by changes to the files, since most moments in between leave nothing to go wrong. */
  async #run(data, { edition, args }, killAt) {
    this.site.edition = edition;
    const command = startDowser([...args, '--data', data.root]);
    let writes = 0;
    const watchers = [data.pages, data.index].map((folder) =>
      watch(folder, () => ++writes === killAt && command.kill('SIGKILL')),
    );
    const { code, stderr } = await command.finished;
    for (const watcher of watchers) watcher.close();
    const wasKilled = code !== 0 && writes >= killAt;
    if (!wasKilled) expect(code, stderr).to.equal(0);
    return { writes, wasKilled };
  }
}

function newFolder() {
  const data = new DataFolder(temporaryFolder());
  for (const folder of [data.pages, data.index]) mkdirSync(folder);
  return data;
}

async function contentsOf(data) {
  const search = SearchService.over(data);
  const results = {};
  for (const query of QUERIES) {
    const { total, results: found } = await search.search({ query, size: 100, facets: true });
    expect(total).to.be.above(0);
    results[query] = [total, ...found.map(({ url, score }) => `${url} ${score.toFixed(4)}`)];
  }
  search.close();
  const { problems } = await dowserJson(['check', '--data', data.root]);
  return { pages: new TestCrawl(data).texts(), results, problems };
}

import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { DataFolder, DiskFileSystem, DowserError, type ReadableFile } from '../../../../common/index.js';
import { SearchService } from '../../../../ranker/index.js';
import { seededRandom } from '../harness/figures.js';
import { requestsPerSecond } from '../harness/load.js';
import { freePort, untilAnswers } from '../harness/processes.js';
import { bytesIn, type Workspace } from '../harness/Workspace.js';
import { HOSTS, wordOfRank } from './generatedPages.js';
import { startWeb } from './generatedWeb.js';
import type { MemorySample } from './memoryProbe.js';

const PROBE = new URL('./memoryProbe.js', import.meta.url).href;
const LOAD_SECONDS = 20;
const POLITE = { latencyMs: 200, warmUpMs: 15_000, measuredMs: 30_000 };
const MB = 1e6;

/** Figures by their names, in the order in which they are printed. */
export type Figures = Record<string, number>;

/** Runs crawl, index and serve on the generated web. */
export class ScaleBench {
  constructor(private readonly workspace: Workspace) {}

  async measure(pages: number): Promise<Figures> {
    const { workspace } = this;
    const data = workspace.emptyFolder('data');
    const web = await startWeb(this.workspace, pages / HOSTS, 0);
    const crawl = await this.command('Crawl', pages, [
      'crawl',
      '--seeds',
      web.seedsFile,
      '--max-pages',
      0,
      '--data',
      data,
    ]);
    await web.server.stop();
    const index = await this.command('Index', pages, ['index', '--data', data]);
    return {
      ...crawl,
      ...index,
      ...(await this.serve(data)),
      ...(await countReads(data)),
      'Data folder, KB a page': bytesIn(data) / pages / 1000,
    };
  }

  /** Pages a second, as the sites count them, when each host may be asked once a second and answers slowly. */
  async politeRate(): Promise<number> {
    const web = await startWeb(this.workspace, 1000, POLITE.latencyMs);
    const manners = ['--delay', 1, '--per-host', 1, '--concurrency', HOSTS];
    const crawl = this.workspace.startDowser([
      'crawl',
      '--seeds',
      web.seedsFile,
      '--max-pages',
      0,
      ...manners,
      '--data',
      this.workspace.emptyFolder('polite'),
    ]);
    await sleep(POLITE.warmUpMs);
    const rate = await web.rate(POLITE.measuredMs);
    await crawl.stop();
    await web.server.stop();
    return rate;
  }

  private async command(name: string, pages: number, args: (string | number)[]): Promise<Figures> {
    const finished = await this.workspace.dowser(args, this.probe());
    if (finished.pages !== pages) throw new DowserError(`${name} ended with ${finished.pages} pages, not ${pages}.`);
    console.error(`${name} of ${pages} pages took ${Math.round(finished.seconds)} s.`);
    return { [`${name}, µs a page`]: (finished.seconds * 1e6) / pages, ...this.memory(name) };
  }

  private async serve(data: string): Promise<Figures> {
    const port = await freePort();
    const origin = `http://127.0.0.1:${port}`;
    const random = seededRandom(2);
    const word = (): string => wordOfRank(Math.floor(100 * 1000 ** random()));
    const queries = Array.from({ length: 3000 }, (_, index) => (index % 3 === 0 ? word() : `${word()} ${word()}`));
    const server = this.workspace.startDowser(['serve', '--data', data, '--port', port], this.probe());
    const readySeconds = await untilAnswers(`${origin}/api/search?q=${queries[0]}`, server);
    const rate = await requestsPerSecond(this.workspace, origin, queries, LOAD_SECONDS);
    await server.stop();
    return {
      'Serve, s until the first answer': readySeconds,
      'Serve, µs a request': 1e6 / rate,
      ...this.memory('Serve'),
    };
  }

  /** An idle pool thread would otherwise sleep through its timers. */
  private probe(): { module: string; env: Record<string, string> } {
    rmSync(this.workspace.path('memory'), { force: true });
    return { module: PROBE, env: { MEMORY_SAMPLES: this.workspace.path('memory'), PISCINA_DISABLE_ATOMICS: '1' } };
  }

  /** Live memory is the sum of each thread's highest sample. */
  private memory(name: string): Figures {
    const samples = readFileSync(this.workspace.path('memory'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as MemorySample);
    const highest = new Map<number, number>();
    for (const { thread, liveBytes } of samples) highest.set(thread, Math.max(highest.get(thread) ?? 0, liveBytes));
    return {
      [`${name}, live MB`]: [...highest.values()].reduce((sum, bytes) => sum + bytes) / MB,
      [`${name}, peak resident MB`]: Math.max(...samples.map(({ peakResidentBytes }) => peakResidentBytes)) / MB,
    };
  }
}

class CountingFileSystem extends DiskFileSystem {
  reads = 0;

  override openForReading(path: string): ReadableFile {
    const file = super.openForReading(path);
    return {
      size: () => file.size(),
      close: () => file.close(),
      readInto: (target, position) => (this.reads++, file.readInto(target, position)),
    };
  }
}

/** The reads for the best result of one word that nothing has cached, from a rare word to the commonest. */
async function countReads(folder: string): Promise<Figures> {
  const figures: Figures = {};
  for (const rank of [100_000, 1000, 1]) {
    const disk = new CountingFileSystem();
    const service = SearchService.over(new DataFolder(folder, disk));
    // This loads what a server keeps in memory.
    await service.search({ query: wordOfRank(50) });
    disk.reads = 0;
    await service.search({ query: wordOfRank(rank - 1), size: 1, snippets: false, group: false });
    figures[`Reads for the word of rank ${rank.toLocaleString('en-US')}`] = disk.reads;
    service.close();
  }
  return figures;
}

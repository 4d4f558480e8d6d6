import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { DataFolder } from '../../../../common/index.js';
import { figure, median, mediansOf, percentile, printRow } from '../harness/figures.js';
import { requestsPerSecond } from '../harness/load.js';
import { freePort, run, type Running, untilAnswers } from '../harness/processes.js';
import { bytesIn, type Workspace } from '../harness/Workspace.js';
import { writeTexts } from './corpus.js';
import type { Peers } from './Peers.js';
import { QUERY_KINDS, type TimedQuery, typed } from './queries.js';
import type { SearchPeer } from './SearchPeer.js';

const TIMER = fileURLToPath(new URL('./timeQueries.js', import.meta.url));
const MAIN_THREAD_PROBE = new URL('./mainThreadProbe.js', import.meta.url).href;
const CRAWLED_SITES = ['cpp', 'linux'];
const ADDED_PAGES = 100;
const QUERY_ROUNDS = 20;
const WARM_UP_SECONDS = 5;
const LOAD_SECONDS = 10;

function compare(work: string, own: number, peerName: string, peer: number): void {
  printRow(work, own, `${figure(peer)} (${peerName})`, own / peer);
}

/** Dowser against its peers on the documentation sites. Dowser's times are those of the whole command. */
export class SpeedBench {
  private readonly data: DataFolder;
  private readonly texts: string;
  private pages = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly peers: Peers,
    private readonly searchPeers: readonly SearchPeer[],
    private readonly seeds: Map<string, string>,
    private readonly rounds: number,
    private queries?: TimedQuery[],
  ) {
    this.data = new DataFolder(workspace.path('data'));
    this.texts = workspace.path('texts.tsv');
  }

  async crawl(): Promise<void> {
    for (const site of CRAWLED_SITES) {
      const seed = this.seeds.get(site) as string;
      const dowser = async (): Promise<number> => {
        const { pages, seconds } = await this.crawlInto(this.workspace.emptyFolder('site'), 0, [seed]);
        return pages / seconds;
      };
      const [own, crawlee] = await mediansOf(this.rounds, [dowser, () => this.peers.crawleePagesPerSecond(seed)]);
      compare(`Crawl of ${site}, pages/s`, own, 'Crawlee', crawlee);
    }
    await this.crawlAll();
    const seconds = Number(readFileSync(this.workspace.path('main-thread'), 'utf8'));
    printRow('Crawl of all sites: main thread, µs a page', (seconds * 1e6) / this.pages, '', '');
  }

  async index(): Promise<void> {
    await this.crawlAll();
    const { peers, searchPeers, texts, workspace } = this;
    const contenders = [
      () => this.indexAnew(),
      () => peers.fts5IndexSeconds(texts),
      ...searchPeers.map((peer) => () => peer.indexSeconds(texts)),
    ];
    const [own, fts5, ...others] = await mediansOf(this.rounds, contenders);
    const work = `Index of ${this.pages.toLocaleString('en-US')} pages, s`;
    searchPeers.forEach(({ name }, at) => compare(work, own, name, others[at]));
    compare(work, own, 'SQLite FTS5', fts5);

    const growing = new DataFolder(workspace.emptyFolder('growing'));
    const before = workspace.path('index-before');
    await this.crawlInto(growing.root, this.pages - ADDED_PAGES);
    await workspace.dowser(['index', '--data', growing.root]);
    cpSync(growing.index, before, { recursive: true });
    await this.crawlInto(growing.root, this.pages);
    const add = async (): Promise<number> => {
      rmSync(growing.index, { recursive: true });
      cpSync(before, growing.index, { recursive: true });
      return (await workspace.dowser(['index', '--data', growing.root])).seconds;
    };
    compare(`Adding ${ADDED_PAGES} pages, s`, (await mediansOf(this.rounds, [add]))[0], 'a full index', own);
    printRow('Data folder, KB a page', bytesIn(this.data.root) / this.pages / 1000, '', '');
  }

  async search(): Promise<void> {
    const queries = await this.indexedQueries();
    const file = this.workspace.path('queries.tsv');
    writeFileSync(file, queries.map(({ kind, words }) => `${kind}\t${words}\n`).join(''));
    for (const peer of this.searchPeers) await peer.indexSeconds(this.texts);
    const own: number[][] = [];
    const others = this.searchPeers.map((): number[][] => []);
    for (let round = 0; round < this.rounds; round++) {
      own.push(await this.queryTimes(file));
      for (const [at, peer] of this.searchPeers.entries()) others[at].push(await peer.queryTimes(file, QUERY_ROUNDS));
    }
    for (const kind of QUERY_KINDS) {
      for (const [name, share] of [
        ['median', 0.5],
        ['99th percentile', 0.99],
      ] as const) {
        const summary = (runs: number[][]): number =>
          median(
            runs.map((times) =>
              percentile(
                times.filter((_, index) => queries[index].kind === kind),
                share,
              ),
            ),
          );
        for (const [at, peer] of this.searchPeers.entries())
          compare(`Top ten, ${kind}, ${name}, µs`, summary(own), peer.name, summary(others[at]));
      }
    }
  }

  async serve(): Promise<void> {
    const queries = interleaved(await this.indexedQueries()).map(typed);
    await this.peers.fts5IndexSeconds(this.texts);
    const underLoad = (startServer: (port: number) => Running) => async (): Promise<number> => {
      const port = await freePort();
      const origin = `http://127.0.0.1:${port}`;
      const server = startServer(port);
      await untilAnswers(`${origin}/api/search?q=ready`, server);
      await requestsPerSecond(this.workspace, origin, queries, WARM_UP_SECONDS);
      return requestsPerSecond(this.workspace, origin, queries, LOAD_SECONDS).finally(() => server.stop());
    };
    const [own, fts5] = await mediansOf(this.rounds, [
      underLoad((port) => this.workspace.startDowser(['serve', '--data', this.data.root, '--port', port])),
      underLoad((port) => this.peers.serveFts5(port)),
    ]);
    compare('/api/search with snippets, requests/s', own, 'Koa and SQLite FTS5', fts5);
  }

  private crawlInto(
    folder: string,
    maxPages: number,
    seeds = [...this.seeds.values()],
    probe?: Parameters<Workspace['dowser']>[1],
  ): ReturnType<Workspace['dowser']> {
    return this.workspace.dowser(['crawl', ...seeds, '--max-pages', maxPages, '--data', folder], probe);
  }

  private async crawlAll(): Promise<void> {
    if (this.pages > 0) return;
    const probe = { module: MAIN_THREAD_PROBE, env: { PROBE_FILE: this.workspace.path('main-thread') } };
    this.pages = (await this.crawlInto(this.data.root, 0, undefined, probe)).pages;
    const sampled = await writeTexts(this.data, this.texts);
    this.queries ??= sampled;
  }

  private async indexAnew(): Promise<number> {
    rmSync(this.data.index, { recursive: true, force: true });
    return (await this.workspace.dowser(['index', '--data', this.data.root])).seconds;
  }

  private async indexedQueries(): Promise<TimedQuery[]> {
    await this.crawlAll();
    await this.workspace.dowser(['index', '--data', this.data.root]);
    return this.queries ?? [];
  }

  private async queryTimes(file: string): Promise<number[]> {
    const { stdout } = await run(process.execPath, [TIMER, this.data.root, file, QUERY_ROUNDS]);
    return stdout.trim().split('\n').map(Number);
  }
}

/** A slow server gets through only a part of the list, and that part must hold all kinds alike. */
function interleaved(queries: TimedQuery[]): TimedQuery[] {
  const byKind = QUERY_KINDS.map((kind) => queries.filter((query) => query.kind === kind));
  return queries.flatMap((_, turn) => byKind.flatMap((ofKind) => ofKind[turn] ?? []));
}

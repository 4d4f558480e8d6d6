import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { freePort, type Running, start, untilAnswers } from '../harness/processes.js';
import type { Workspace } from '../harness/Workspace.js';
import { hostAddress, HOSTS } from './generatedPages.js';

const WEB_SERVER = fileURLToPath(new URL('./webServer.js', import.meta.url));

export interface GeneratedWeb {
  server: Running;
  seedsFile: string;
  /** Resolves when it has served this many more pages. */
  untilServed(pages: number): Promise<void>;
  /** The pages that it serves a second, by its own count. */
  rate(measuredMs: number): Promise<number>;
}

export async function startWeb(workspace: Workspace, pagesPerHost: number, latencyMs: number): Promise<GeneratedWeb> {
  const port = await freePort();
  const origins = Array.from({ length: HOSTS }, (_, host) => `http://${hostAddress(host)}:${port}`);
  const seedsFile = workspace.path('seeds');
  writeFileSync(seedsFile, origins.join('\n'));
  const server = start(process.execPath, [WEB_SERVER, port, pagesPerHost, latencyMs]);
  const counter = `${origins[HOSTS - 1]}/served`;
  await untilAnswers(counter, server);
  const served = async (): Promise<number> => Number(await (await fetch(counter)).text());
  const rate: GeneratedWeb['rate'] = async (measuredMs) => {
    const [before, startedAt] = [await served(), performance.now()];
    await sleep(measuredMs);
    return (1000 * ((await served()) - before)) / (performance.now() - startedAt);
  };
  const untilServed = async (pages: number): Promise<void> => {
    for (const goal = (await served()) + pages; (await served()) < goal;) await sleep(200);
  };
  return { server, seedsFile, untilServed, rate };
}

import { type ChildProcess, spawn, spawnSync, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { DowserError } from '../../../../common/index.js';

export const DOWSER = fileURLToPath(new URL('../../../dowser.js', import.meta.url));
const READY_LIMIT_MS = 120_000;

const children = new Set<ChildProcess>();
process.on('exit', () => children.forEach((child) => child.kill()));
process.on('SIGINT', () => process.exit(130));

export interface Finished {
  stdout: string;
  /** From starting the process to its end. */
  seconds: number;
}

export interface Running {
  finished: Promise<Finished>;
  stop(): Promise<void>;
}

/** The process gets none of the user's Dowser settings, and ends with this one at the latest. */
export function start(command: string, args: readonly (string | number)[], options: SpawnOptions = {}): Running {
  const inherited = Object.entries(process.env).filter(([name]) => !/^dowser_/i.test(name));
  const env = { ...Object.fromEntries(inherited), ...options.env };
  const startedAt = performance.now();
  const child = spawn(command, args.map(String), { ...options, env, stdio: ['ignore', 'pipe', 'pipe'] });
  children.add(child);
  const [output, errors]: string[][] = [[], []];
  child.stdout.setEncoding('utf8').on('data', (text: string) => output.push(text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => errors.push(text));
  const finished = once(child, 'close').then(([code]) => {
    children.delete(child);
    if (code !== 0 && !child.killed)
      throw new DowserError(`${command} ${args.slice(0, 2).join(' ')} failed: ${errors.join('').slice(-1000)}`);
    return { stdout: output.join(''), seconds: (performance.now() - startedAt) / 1000 };
  });
  return { finished, stop: async () => void (child.kill(), await finished) };
}

export function run(command: string, args: readonly (string | number)[], options?: SpawnOptions): Promise<Finished> {
  return start(command, args, options).finished;
}

export const isInstalled = (debianPackage: string): boolean =>
  spawnSync('dpkg-query', ['--show', '--showformat=${Status}', debianPackage], { encoding: 'utf8' }).stdout?.includes(
    'ok installed',
  ) ?? false;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Resolves to the seconds until `url` first answers 200. */
export async function untilAnswers(url: string, server: Running): Promise<number> {
  const startedAt = performance.now();
  const died = server.finished.then(() => Promise.reject(new DowserError(`The server for ${url} ended.`)));
  died.catch(() => undefined);
  while (performance.now() - startedAt < READY_LIMIT_MS) {
    const answered = fetch(url).then(
      (response) => response.arrayBuffer().then(() => response.ok),
      () => false,
    );
    if (await Promise.race([answered, died])) return (performance.now() - startedAt) / 1000;
    await sleep(10);
  }
  throw new DowserError(`${url} did not answer.`);
}

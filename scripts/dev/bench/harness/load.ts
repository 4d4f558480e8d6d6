import { writeFileSync } from 'node:fs';
import { DowserError } from '../../../../common/index.js';
import { run } from './processes.js';
import type { Workspace } from './Workspace.js';

const CONNECTIONS = 32;

/** Asks for the queries in turn with wrk, and gives the answers a second. Any answer but 200 fails the benchmark. */
export async function requestsPerSecond(
  workspace: Workspace,
  origin: string,
  queries: readonly string[],
  seconds: number,
): Promise<number> {
  const script = workspace.path('load.lua');
  const paths = queries.map((query) => `"/api/search?q=${encodeURIComponent(query)}"`).join(',\n');
  writeFileSync(
    script,
    `local paths, at = { ${paths} }, 0\nrequest = function() at = at % #paths + 1; return wrk.format("GET", paths[at]) end\n`,
  );
  const { stdout } = await run('wrk', [
    '--threads',
    1,
    '--connections',
    CONNECTIONS,
    '--duration',
    `${seconds}s`,
    '--timeout',
    '30s',
    '--script',
    script,
    origin,
  ]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new DowserError(`${origin} failed some requests: ${stdout}`);
  return Number(/Requests\/sec:\s*([\d.]+)/.exec(stdout)?.[1]);
}

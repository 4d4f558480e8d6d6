import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { DataFolder } from '../../../../common/index.js';
import type { TestSet } from './testSets.js';

const DOWSER = fileURLToPath(new URL('../../../dowser.js', import.meta.url));

/** Serves a set on loopback and runs the real commands on it. A crawl that `workPath` already holds is used again. */
export async function buildSet(set: TestSet, workPath: string, isSemantic = false): Promise<DataFolder> {
  const data = new DataFolder(join(workPath, set.name));
  const dowser = (...parameters: string[]): Promise<unknown> =>
    promisify(execFile)(process.execPath, [DOWSER, ...parameters, '--data', data.root], {
      cwd: workPath,
      maxBuffer: Infinity,
    });
  if (!data.hasCrawl()) await crawlSet(set, dowser);
  await dowser('index', ...(isSemantic ? ['--semantic'] : []));
  return data;
}

export async function crawlSet(set: TestSet, dowser: (...parameters: string[]) => Promise<unknown>): Promise<void> {
  let origin = '';
  const server = createServer((request, response) => {
    const answer = set.respond(new URL(request.url ?? '/', origin).pathname, origin);
    response.writeHead(answer ? 200 : 404, { 'content-type': answer?.type ?? 'text/plain' }).end(answer?.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  // Ties go by URL, so the pages are listed under an address that does not change with the port.
  const listing = ['--base-url', `http://${set.name}.test/`];
  await dowser('crawl', origin + set.seed, '--max-pages', '0', ...listing).finally(() => server.close());
}

import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Response } from 'undici';
import { errorMessage } from '../platform/errors.js';
import { loadLate } from '../platform/loadLate.js';
import { cacheFolder } from './cache.js';
import { ModelError } from './ModelPin.js';

const DEFAULT_HUB = 'https://huggingface.co';
const SILENCE_MS = 60_000;
export const MODEL_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

export interface DownloadOptions {
  signal?: AbortSignal;
  /** `total` is 0 if the server does not say. */
  onDownload?: (file: string, bytes: number, total: number) => void;
}

export interface Listing {
  revision: string;
  files: string[];
}

/** Downloads a model's files from Hugging Face, or the mirror in `HF_ENDPOINT`, once, into the user's cache. */
export class ModelHub {
  private readonly endpoint = (process.env.HF_ENDPOINT || DEFAULT_HUB).replace(/\/$/, '');

  constructor(private readonly options: DownloadOptions = {}) {}

  static folderOf(name: string, revision = ''): string {
    return cacheFolder('models', name, revision);
  }

  /** The revision that this machine first saw stays, so that a model in the cache needs no network. */
  async list(name: string): Promise<Listing> {
    const path = join(ModelHub.folderOf(name), 'listing.json');
    if (existsSync(path)) return JSON.parse(await readFile(path, 'utf8')) as Listing;
    const listing = await this.request(name, `api/models/${name}`, async (response) => {
      const { sha, siblings } = (await response.json()) as { sha: string; siblings: { rfilename: string }[] };
      if (!/^[\da-f]{40}$/.test(sha)) throw new Error('its answer names no revision');
      return { revision: sha, files: siblings.map(({ rfilename }) => rfilename) };
    });
    await writeWhole(path, (draft) => writeFile(draft, JSON.stringify(listing)));
    return listing;
  }

  /** Resolves to the file's path in the cache. */
  async download(name: string, revision: string, file: string): Promise<string> {
    const path = join(ModelHub.folderOf(name, revision), file);
    if (existsSync(path)) return path;
    const { onDownload } = this.options;
    await this.request(name, `${name}/resolve/${revision}/${file}`, ({ body, headers }) => {
      const total = headers.has('content-encoding') ? 0 : Number(headers.get('content-length'));
      async function* counted(): AsyncGenerator<Uint8Array> {
        let bytes = 0;
        for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
          onDownload?.(file, (bytes += chunk.length), total);
          yield chunk;
        }
      }
      return writeWhole(path, (draft) => pipeline(counted(), createWriteStream(draft)));
    });
    return path;
  }

  private async request<Result>(
    name: string,
    path: string,
    read: (response: Response) => Promise<Result>,
  ): Promise<Result> {
    const { fetch, EnvHttpProxyAgent } = loadLate<typeof import('undici')>('undici');
    const dispatcher = new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
    const { signal } = this.options;
    try {
      const response = await fetch(`${this.endpoint}/${path}`, { dispatcher, signal });
      if ([401, 403, 404].includes(response.status))
        throw new ModelError(
          `${this.endpoint} has no public model ${name} (HTTP ${response.status}). Check the name given to --model.`,
        );
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      return await read(response);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ModelError) throw error;
      const what = (error as Error).message === 'terminated' ? 'The download was cut off' : 'Cannot download';
      throw new ModelError(
        `${what}: the model ${name} from ${this.endpoint} (${errorMessage((error as Error).cause ?? error)}). Check the network and run the same command again, or give --model a folder.`,
      );
    } finally {
      await dispatcher.destroy();
    }
  }
}

/** A file that was cut short never gets its name. */
async function writeWhole(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${path}.${randomUUID()}.part`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await write(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

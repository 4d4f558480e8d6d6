/* ONNX Runtime is 290 MB, so a plain install leaves it out. It is installed into the user's cache when it is first needed. */
import { exec } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { errorMessage } from '../platform/errors.js';
import { cacheFolder } from './cache.js';
import { ModelError } from './ModelPin.js';

const PACKAGE = 'onnxruntime-node';
const VERSION = '1.31.1';
/** Its install script would download CUDA. The other flags undo what an outer `npm run` passes down. */
const INSTALL =
  'npm install --ignore-scripts --no-audit --no-fund --global=false --location=project --prefix=. --dry-run=false';

/** The part of its API that Dowser uses. */
export interface OnnxRuntime {
  Tensor: new (type: 'int64', data: BigInt64Array, shape: number[]) => object;
  InferenceSession: { create(path: string, options: object): Promise<OnnxSession> };
}

export interface OnnxSession {
  inputNames: readonly string[];
  outputNames: readonly string[];
  run(inputs: Record<string, object>): Promise<Record<string, { data: Float32Array; dims: readonly number[] }>>;
  release(): Promise<void>;
}

const ownFolder = (): string => cacheFolder(`${PACKAGE}-${VERSION}`);

/** One that was installed beside Dowser comes first, for machines with no network. */
function findRuntime(): string | undefined {
  for (const from of [import.meta.url, join(ownFolder(), 'package.json')]) {
    const found = createRequire(from)
      .resolve.paths(PACKAGE)
      ?.map((folder) => join(folder, PACKAGE))
      .find((folder) => existsSync(join(folder, 'package.json')));
    if (found) return found;
  }
  return undefined;
}

export const hasRuntime = (): boolean => findRuntime() !== undefined;

export async function installRuntime(notify?: (notice: string) => void, signal?: AbortSignal): Promise<void> {
  if (findRuntime()) return;
  notify?.(`Installing ONNX Runtime (290 MB) into ${ownFolder()}, once...`);
  await mkdir(cacheFolder(), { recursive: true });
  const draft = await mkdtemp(`${ownFolder()}.part-`);
  try {
    await writeFile(
      join(draft, 'package.json'),
      JSON.stringify({ private: true, dependencies: { [PACKAGE]: VERSION } }),
    );
    await promisify(exec)(INSTALL, { cwd: draft, signal });
    await rename(draft, ownFolder());
  } catch (error) {
    signal?.throwIfAborted();
    // Another process may have been quicker.
    if (findRuntime()) return;
    const cause =
      /^npm (?:error|ERR!) (?:code )?(.+)/m.exec(errorMessage(error))?.[1] ?? errorMessage(error).split('\n')[0];
    throw new ModelError(
      `Cannot install ${PACKAGE} with npm (${cause}). Check the network, or install it beside Dowser yourself.`,
    );
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

export function loadRuntime(): OnnxRuntime {
  const folder = findRuntime();
  if (!folder) throw new ModelError('ONNX Runtime is not installed on this machine. Run index --semantic here once.');
  try {
    return createRequire(import.meta.url)(folder) as OnnxRuntime;
  } catch (error) {
    throw new ModelError(
      `ONNX Runtime does not run on ${process.platform} ${process.arch}: ${errorMessage(error).split('\n')[0]}`,
    );
  }
}

/** Its binary reads the variable from the real environment, which only the main thread can change. */
export function disableRuntimeTelemetry(): void {
  process.env.ORT_DISABLE_TELEMETRY = '1';
}

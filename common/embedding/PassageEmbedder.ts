import { ThreadPool } from '../platform/threads/ThreadPool.js';
import type { EmbeddingJob, EmbeddingResult } from './embeddingThread.js';
import { needsDownload, pinnedFolder } from './modelFiles.js';
import type { DownloadOptions } from './ModelHub.js';
import { ModelError, type ModelPin } from './ModelPin.js';
import { disableRuntimeTelemetry, hasRuntime, installRuntime } from './runtime.js';

export interface PassageEmbedder {
  /** Gives a vector of length 1. Calls may overlap. */
  embed(text: string): Promise<Float32Array>;
  close(): Promise<void>;
}

export interface ModelOptions extends DownloadOptions {
  notify?: (notice: string) => void;
}

/** Whether it can be run with no download. */
export const isModelAtHand = (pin: ModelPin): boolean => hasRuntime() && !needsDownload(pin);

/** Gets whatever this machine lacks to run a model, and resolves to the model's folder. */
export async function prepareModel(pin: ModelPin, options: ModelOptions = {}): Promise<string> {
  disableRuntimeTelemetry();
  const folder = await pinnedFolder(pin, options);
  await installRuntime(options.notify, options.signal);
  return folder;
}

/** Embeds in worker threads, each with its own copy of the model. */
export async function openEmbedder(pin: ModelPin, threads: number, options?: ModelOptions): Promise<PassageEmbedder> {
  const folder = await prepareModel(pin, options);
  const pool = new ThreadPool<EmbeddingJob, EmbeddingResult>(new URL('./embeddingThread.js', import.meta.url), {
    minThreads: threads,
    maxThreads: threads,
  });
  const running = new Set<Promise<unknown>>();
  return {
    async embed(text) {
      const job = pool.run({ pin, folder, text });
      running.add(job);
      const result = await job.finally(() => running.delete(job));
      if (typeof result === 'string') throw new ModelError(result);
      return result;
    },
    // No thread is ended while it is inside the runtime's native code.
    close: () => Promise.allSettled(running).then(() => pool.close()),
  };
}

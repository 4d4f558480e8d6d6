import { workerData } from 'piscina';
import { DataFolder, DowserError } from '../../common/index.js';
import type { SearchSettings } from '../pipeline/api.js';
import { SearchService } from '../service/SearchService.js';

export type ThreadMethod = 'state' | 'search' | 'complete' | 'page';

export interface ThreadSetup {
  root: string;
  settings: SearchSettings;
}

export interface Call {
  method: ThreadMethod;
  parameters: unknown[];
}

export interface Reply {
  value?: unknown;
  /** The fields of a DowserError. */
  failure?: { name: string; message: string };
}

const { root, settings } = workerData as ThreadSetup;
const service = SearchService.over(new DataFolder(root), settings, { notify: (notice) => console.error(notice) });

let previous: Promise<unknown> = Promise.resolve();

/** One call at a time: none waits for anything, and a fetch is quickest straight after its own retrieval. */
export default function answerInTurn(call: Call): Promise<Reply> {
  const reply = previous.then(() => answer(call));
  previous = reply.catch(() => {});
  return reply;
}

async function answer({ method, parameters }: Call): Promise<Reply> {
  try {
    return { value: await (service[method] as (...given: unknown[]) => Promise<unknown>)(...parameters) };
  } catch (error) {
    if (error instanceof DowserError) return { failure: { ...error, message: error.message } };
    throw error;
  }
}

import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DowserError, errorMessage } from '../../../common/index.js';

/** What a folder of local services was set up with. */
export interface Layout {
  version: 1;
  /** The services take the 40 ports from this one on. Redis Cluster also takes its own plus 10,000. */
  port: number;
  password: string;
  redisNodes: number;
  /** A folder with `bin/opensearch`. */
  opensearchHome?: string;
}

export interface LocalService {
  /** With its login. */
  url: string;
  /** Resolves when it answers. It does nothing to what is running already. */
  start(): Promise<void>;
  stop(signal: NodeJS.Signals): Promise<void>;
}

export type ServiceRecipe = (folder: string, layout: Layout) => LocalService;

export function subfolder(parent: string, name: string, mode = 0o700): string {
  const path = join(parent, name);
  mkdirSync(path, { recursive: true, mode });
  return path;
}

/** Runs a program to its end, and gives its output. */
export async function runProgram(program: string, parameters: string[], env = process.env): Promise<string> {
  try {
    return (await promisify(execFile)(program, parameters, { env })).stdout;
  } catch (error) {
    const cause = errorMessage(error).replace(/\s+/g, ' ').trim();
    throw new DowserError(`${program} failed (${cause}). docs/cluster.md says how to install it.`);
  }
}

/** Debian keeps servers in folders that only root's PATH has. */
export const SERVER_PATH = `${process.env.PATH}:/usr/sbin:/usr/lib/rabbitmq/bin`;

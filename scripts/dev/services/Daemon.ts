import { execFile, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { DowserError, errorMessage } from '../../../common/index.js';

const POLL_MS = 100;
const START_LIMIT_MS = 180_000;
const STOP_LIMIT_MS = 30_000;

export interface Launch extends Pick<SpawnOptions, 'env' | 'uid' | 'gid'> {
  program: string;
  parameters: string[];
  /** It has started once this loopback port answers. */
  port: number;
}

/** One server process that outlives this one. Its folder holds its log and its pid file. */
export class Daemon {
  private readonly pidFile: string;
  private readonly logFile: string;

  constructor(
    readonly folder: string,
    private readonly name: string,
  ) {
    this.pidFile = join(folder, `${name}.process`);
    this.logFile = join(folder, `${name}.log`);
  }

  async isRunning(): Promise<boolean> {
    return (await this.pid()) !== undefined;
  }

  async start({ program, parameters, port, ...options }: Launch): Promise<void> {
    if (await this.isRunning()) return;
    if (await isListening(port)) throw new DowserError(`Port ${port} is in use. Choose other ports with --port.`);
    const log = openSync(this.logFile, 'a');
    const child = spawn(program, parameters, {
      ...options,
      cwd: this.folder,
      detached: true,
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    await once(child, 'spawn').catch((error) => {
      throw new DowserError(`Cannot run ${program} (${errorMessage(error)}). docs/cluster.md says how to install it.`);
    });
    child.unref();
    writeFileSync(this.pidFile, `${child.pid}\n${await startTimeOf(child.pid as number)}`);
    for (const deadline = Date.now() + START_LIMIT_MS; !(await isListening(port)); await sleep(POLL_MS)) {
      if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline)
        throw new DowserError(`${this.name} did not start. The cause is in ${this.logFile}.`);
    }
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    const pid = await this.pid();
    if (pid !== undefined) process.kill(-pid, signal);
    for (const deadline = Date.now() + STOP_LIMIT_MS; await this.isRunning(); await sleep(POLL_MS)) {
      if (Date.now() > deadline) return this.stop('SIGKILL');
    }
    rmSync(this.pidFile, { force: true });
  }

  /** Pids are used again, so the process must also have started when ours did. */
  private async pid(): Promise<number | undefined> {
    if (!existsSync(this.pidFile)) return undefined;
    const [pid, startTime] = readFileSync(this.pidFile, 'utf8').split('\n');
    return (await startTimeOf(Number(pid))) === startTime ? Number(pid) : undefined;
  }
}

/** Undefined for a process that has ended, whether or not its parent has noticed. */
async function startTimeOf(pid: number): Promise<string | undefined> {
  try {
    const env = { PATH: process.env.PATH, TZ: 'UTC' };
    const { stdout } = await promisify(execFile)('ps', ['-o', 'state=,lstart=', '-p', String(pid)], { env });
    const line = stdout.trim();
    return line.startsWith('Z') ? undefined : line.replace(/^\S+\s+/, '');
  } catch (error) {
    if ((error as { code?: unknown }).code === 1) return undefined;
    throw error;
  }
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

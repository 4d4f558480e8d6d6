import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { temporaryFolder } from './folders.js';

const DOWSER = fileURLToPath(import.meta.resolve('#dist/scripts/dowser.js'));
const running = new Set();
export const killCommands = () => running.forEach((child) => child.kill('SIGKILL'));
process.on('exit', killCommands);

/** Starts the real command, away from the developer's own settings, seeds and proxies. */
export function startDowser(args, { cwd = temporaryFolder(), env = {}, program = DOWSER } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^dowser_|_proxy$/i.test(name));
  const child = spawn(process.execPath, [program, ...args.map(String)], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  running.add(child);
  const command = { pid: child.pid, stdout: '', stderr: '', kill: (signal) => child.kill(signal) };
  child.stdout.setEncoding('utf8').on('data', (text) => (command.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (command.stderr += text));
  command.finished = once(child, 'close').then(([code, signal]) => {
    running.delete(child);
    return { code: code ?? signal, stdout: command.stdout, stderr: command.stderr };
  });
  return command;
}

/** Resolves to { code, stdout, stderr }. */
export const runDowser = (args, options) => startDowser(args, options).finished;

/** Runs a command with --json, and fails unless it succeeds. */
export async function dowserJson(args, options) {
  const { code, stdout, stderr } = await runDowser([...args, '--json'], options);
  if (code !== 0) throw new Error(`dowser ${args.join(' ')} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Polls until `check` gives something truthy, and resolves to that. */
export async function eventually(check, limitMs = 25_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(20)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`never happened: ${check}`);
}

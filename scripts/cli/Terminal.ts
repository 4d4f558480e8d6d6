import type { createLogUpdate } from 'log-update';
import { loadLate } from '../../common/index.js';

const PLAIN_PROGRESS_INTERVAL_MS = 2000;
const LIVE_PROGRESS_INTERVAL_MS = 100;
// Control characters, and the marks that reorder the text around them.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Crawled text must not move the cursor, fake a line or recolour the screen. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, ' ');
}

/** Results go to standard output, and all else to standard error. Every line is made printable. */
export class Terminal {
  private readonly live?: ReturnType<typeof createLogUpdate>;
  private readonly progressByTask = new Map<string, { lines: string[]; shownAt: number }>();

  constructor(
    private readonly output: NodeJS.WriteStream,
    private readonly errors: NodeJS.WriteStream,
  ) {
    if (!errors.isTTY || process.env.TERM === 'dumb') return;
    const library = loadLate<typeof import('log-update')>('log-update');
    this.live = library.createLogUpdate(errors, { showCursor: true });
  }

  print(lines: readonly string[]): void {
    this.write(this.output, lines);
  }

  /** Prints `value` as JSON if that was asked for, and otherwise `lines`. */
  report(asJson: boolean, value: unknown, lines: readonly string[]): void {
    if (!asJson) return this.print(lines);
    const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    this.print([JSON.stringify(value).replace(UNPRINTABLE, escape)]);
  }

  log(...lines: string[]): void {
    this.write(this.errors, lines);
  }

  /** Redrawn in place on a terminal; elsewhere a plain line now and then. It may be called often. */
  progress(task: string, ...lines: string[]): void {
    const now = performance.now();
    const shownAt = this.progressByTask.get(task)?.shownAt ?? -Infinity;
    if (now - shownAt < (this.live ? LIVE_PROGRESS_INTERVAL_MS : PLAIN_PROGRESS_INTERVAL_MS)) return;
    this.progressByTask.set(task, { lines, shownAt: now });
    if (this.live) this.drawProgress();
    else this.log(lines.join(', '));
  }

  endProgress(task: string): void {
    this.progressByTask.delete(task);
    this.drawProgress();
  }

  private write(stream: NodeJS.WriteStream, lines: readonly string[]): void {
    this.live?.clear();
    stream.write(lines.map((line) => `${printable(line)}\n`).join(''));
    this.drawProgress();
  }

  private drawProgress(): void {
    const lines = [...this.progressByTask.values()].flatMap((task) => task.lines);
    if (lines.length > 0) this.live?.(lines.map(printable).join('\n'));
    else this.live?.clear();
  }
}

import { availableParallelism, machine, totalmem } from 'node:os';
import { describeFailure } from '../../../cli/describeFailure.js';

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(Math.ceil(values.length * share) - 1, 0)];
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** Takes turns between the contenders, so that a machine that drifts affects them alike. Gives the median of each. */
export async function mediansOf(rounds: number, contenders: readonly (() => Promise<number>)[]): Promise<number[]> {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of contenders.entries()) samples[index].push(await measure());
  }
  return samples.map(median);
}

export const figure = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

/** Rows are printed as they are measured, as a Markdown table. */
export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
}

export function printHeader(...cells: string[]): void {
  console.log(
    `\n${availableParallelism()} ${machine()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}\n`,
  );
  printRow(...cells);
  printRow(...cells.map(() => '---'));
}

export async function runBenchmark(main: () => Promise<void>): Promise<never> {
  try {
    await main();
    process.exit(0);
  } catch (error) {
    console.error(describeFailure(error));
    process.exit(1);
  }
}

/** The same numbers from 0 to 1 for the same seed (mulberry32). */
export function seededRandom(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

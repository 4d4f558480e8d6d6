/** Runs a job of peers/vectors.py. */
export type Peer = <Reply>(...args: (string | number)[]) => Promise<Reply>;

/** The processor time of some work, in seconds, with its result. */
export async function timed<Result>(work: () => Promise<Result>): Promise<[seconds: number, result: Result]> {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1e6, result];
}

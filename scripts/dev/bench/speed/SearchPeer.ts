import { run } from '../harness/processes.js';
import type { Workspace } from '../harness/Workspace.js';

/** A search library behind a program with the jobs `index` and `search`. It times its own work, without its start-up. */
export class SearchPeer {
  constructor(
    /** With its version. */
    readonly name: string,
    private readonly workspace: Workspace,
    private readonly program: string,
    private readonly args: readonly string[],
  ) {}

  async indexSeconds(texts: string): Promise<number> {
    return Number(await this.output('index', this.workspace.emptyFolder(this.name), texts));
  }

  /** On the index that was built last. Gives the microseconds of each query in the last round. */
  async queryTimes(queries: string, rounds: number): Promise<number[]> {
    const lines = await this.output('search', this.workspace.path(this.name), queries, rounds);
    return lines.trim().split('\n').map(Number);
  }

  private async output(...args: (string | number)[]): Promise<string> {
    return (await run(this.program, [...this.args, ...args])).stdout;
  }
}

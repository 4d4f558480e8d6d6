/** `npm run bench:vectors`: the model against sentence-transformers, and the scan against FAISS, each on one thread. */
import { fileURLToPath } from 'node:url';
import { Argument, Command } from 'commander';
import { printHeader, runBenchmark } from '../harness/figures.js';
import { run } from '../harness/processes.js';
import { Workspace } from '../harness/Workspace.js';
import { compareModel } from './compareModel.js';
import { compareScan } from './compareScan.js';

const PEER = fileURLToPath(new URL('../../../../../scripts/dev/bench/peers/vectors.py', import.meta.url));
const PARTS = { model: compareModel, scan: compareScan };
const NAMES = Object.keys(PARTS) as (keyof typeof PARTS)[];

const command = new Command('npm run bench:vectors --')
  .addArgument(new Argument('[PART...]', 'what to measure').choices(NAMES).default(NAMES))
  .option('--python <PROGRAM>', 'a Python that has sentence-transformers for model, and faiss for scan', 'python3')
  .parse();

await runBenchmark(async () => {
  const { python } = command.opts<{ python: string }>();
  const env = { OMP_NUM_THREADS: '1', TOKENIZERS_PARALLELISM: 'false' };
  const peer = async <Reply>(...args: (string | number)[]): Promise<Reply> =>
    JSON.parse((await run(python, [PEER, ...args], { env })).stdout) as Reply;
  const workspace = new Workspace();
  printHeader('Work', 'Dowser', 'Compared with', 'Ratio');
  for (const part of command.processedArgs[0] as typeof NAMES) await PARTS[part](workspace, peer);
});

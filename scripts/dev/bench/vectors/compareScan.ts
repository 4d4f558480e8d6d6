import { readFileSync } from 'node:fs';
import { DataFolder, type ModelPin } from '../../../../common/index.js';
import {
  encodePageRows,
  encodeRows,
  FolderVectorSource,
  type PageRowsEntry,
  RESCORED_PASSAGES,
  type VectorIndex,
  vectorManifest,
  writeVectorFile,
} from '../../../../indexer/index.js';
import { figure, printRow } from '../harness/figures.js';
import { bytesIn, type Workspace } from '../harness/Workspace.js';
import { type Peer, timed } from './timing.js';

const VECTORS = 1_000_000;
const DIMENSIONS = 384;
const QUERIES = 100;
const PASSAGES_A_PAGE = 20;
const ROWS_A_FILE = 50_000;

interface PeerSearch {
  seconds: number;
  queries: number[][];
  /** The rows of each query's true ten nearest, and of the ten that FAISS found. */
  best: number[][];
  found: number[][];
}

/** On a million generated vectors. A passage's mark is its row here, which tells what was found. */
export async function compareScan(workspace: Workspace, peer: Peer): Promise<void> {
  const path = workspace.path('vectors.bin');
  const theirs = await peer<PeerSearch>('search', path, VECTORS, DIMENSIONS, QUERIES, RESCORED_PASSAGES);
  const data = new DataFolder(workspace.emptyFolder('data'));
  await writeVectors(data, new Int8Array(readFileSync(path).buffer));

  const before = await heldBytes();
  const index = (await new FolderVectorSource(data).acquire()) as VectorIndex;
  const memory = (await heldBytes()) - before;
  const searchAll = async (): Promise<number[][]> => {
    const found = [];
    for (const query of theirs.queries)
      found.push((await index.nearest(Float32Array.from(query), 10)).map(({ mark }) => mark));
    return found;
  };
  await searchAll();
  const [seconds, found] = await timed(searchAll);
  const recallOf = (lists: number[][]): number =>
    lists.flatMap((rows, at) => rows.filter((row) => theirs.best[at].includes(row))).length / (10 * QUERIES);
  const [ms, theirMs] = [seconds, theirs.seconds].map((each) => (1000 * each) / QUERIES);
  printRow('A million vectors: ms a query', ms, `FAISS: ${figure(theirMs)}`, ms / theirMs);
  printRow('Recall at ten', recallOf(found), `FAISS: ${figure(recallOf(theirs.found))}`, '');
  printRow(
    'Bytes a passage: memory, disk',
    `${figure(memory / VECTORS)}, ${figure(bytesIn(data.root) / VECTORS)}`,
    '',
    '',
  );
}

async function heldBytes(): Promise<number> {
  // Buffers are freed a little after they are collected.
  for (let round = 0; round < 3; round++) await new Promise((resolve) => setTimeout(resolve, 100, globalThis.gc?.()));
  // Unlike `arrayBuffers`, `external` includes the memory of kernels.
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

async function writeVectors(data: DataFolder, all: Int8Array): Promise<void> {
  const files = [];
  for (let start = 0; start < VECTORS; start += ROWS_A_FILE) {
    const rows = Array.from({ length: ROWS_A_FILE }, (_, at) => ({
      hash: String(start + at).padStart(12),
      vector: all.subarray((start + at) * DIMENSIONS, (start + at + 1) * DIMENSIONS),
    }));
    files.push(`model-${files.length}.vectors`);
    await writeVectorFile(data, files[files.length - 1], encodeRows(rows));
  }
  const pages = new Map<string, PageRowsEntry>();
  for (let start = 0; start < VECTORS; start += PASSAGES_A_PAGE) {
    const rows = Uint32Array.from({ length: PASSAGES_A_PAGE }, (_, at) => start + at);
    pages.set(`https://docs.example.org/manual/page-${String(start).padStart(7, '0')}.html`, {
      sequence: 1,
      recipe: 0,
      rows,
      marks: rows,
    });
  }
  await writeVectorFile(data, 'model-0.pages', [encodePageRows(pages)]);
  const pin = { dimensions: DIMENSIONS } as ModelPin;
  await vectorManifest(data).publish({ spaces: [{ pin, files, pages: 'model-0.pages' }], serial: files.length });
}

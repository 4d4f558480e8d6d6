import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = mkdtempSync(join(tmpdir(), 'dowser-test-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** An empty folder that is deleted when the process ends. */
export const temporaryFolder = () => mkdtempSync(join(root, 'case-'));

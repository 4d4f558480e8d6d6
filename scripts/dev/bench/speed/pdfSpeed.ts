import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { figure, mediansOf, printRow } from '../harness/figures.js';
import { run } from '../harness/processes.js';
import { installDebianPackages, type Workspace } from '../harness/Workspace.js';
import { unpack } from './docsWeb.js';

/** Debian 12 packages with manuals as PDF, and their folders under /usr/share. */
const MANUALS = [
  ['debian-reference-en', 'debian-reference'],
  ['maint-guide', 'doc/maint-guide'],
  ['debian-history', 'doc/debian-history'],
  ['debian-policy', 'doc/debian-policy'],
  ['r-doc-pdf', 'R/doc/manual'],
] as const;
const READER = fileURLToPath(new URL('./readPdfs.js', import.meta.url));

/** In processor time, with the start of each process. Dowser reads all files in one, as a crawl does. */
export async function comparePdfSpeed(workspace: Workspace, rounds: number): Promise<void> {
  await installDebianPackages(['poppler-utils']);
  const files = await fetchManuals(workspace);
  let pages = 0;
  for (const file of files) pages += Number(/^Pages: +(\d+)/m.exec((await run('pdfinfo', [file])).stdout)?.[1]);
  const [own, peer] = await mediansOf(rounds, [
    async () => pages / (await processorSeconds('"$@"', [process.execPath, READER, ...files])),
    async () => pages / (await processorSeconds('for file; do pdftotext "$file" /dev/null; done', files)),
  ]);
  const work = `Reading ${pages} pages of ${files.length} PDFs, pages/s of processor time`;
  printRow(work, own, `${figure(peer)} (pdftotext)`, own / peer);
}

async function fetchManuals(workspace: Workspace): Promise<string[]> {
  const files = [];
  for (const [debianPackage, folder] of MANUALS) {
    const root = join(workspace.cache, 'manuals', debianPackage);
    if (!existsSync(root)) await unpack(workspace, debianPackage, folder, root);
    for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
      if (!entry.isFile() || !/\.pdf(?:\.gz)?$/.test(entry.name)) continue;
      const bytes = readFileSync(join(entry.parentPath, entry.name));
      files.push(workspace.path(`manual-${files.length}.pdf`));
      writeFileSync(files[files.length - 1], entry.name.endsWith('.gz') ? gunzipSync(bytes) : bytes);
    }
  }
  return files;
}

/** The last line of `times` has the user and system time of all that the shell has started. */
async function processorSeconds(script: string, args: readonly string[]): Promise<number> {
  const { stdout } = await run('bash', ['-ec', `${script}; times`, 'bash', ...args], { env: { LC_ALL: 'C' } });
  const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return times.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0);
}

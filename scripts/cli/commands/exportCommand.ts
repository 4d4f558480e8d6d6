import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { DamagedDataError, exportSettings, InputError, reportSettings } from '../../../common/index.js';
import { Exporter } from '../../../crawler/index.js';
import type { CommandContext } from '../CommandContext.js';
import { formatCount } from '../format.js';
import { crawledSetup, formatNextCommand } from '../nextCommand.js';

export async function run(context: CommandContext): Promise<void> {
  const [path] = context.operands;
  const { json, format = formatOf(path) } = context.settings.read({ ...exportSettings, ...reportSettings });
  if (json && path === '-') throw new InputError('--json and the file - both need standard output. Name a file.');
  const { pages } = await (await crawledSetup(context)).backend();
  const exporter = new Exporter(pages);
  const gzipped = /\.gz$/i.test(path);
  const write = (target: NodeJS.WritableStream): Promise<void> => {
    if (format === 'warc') return pipeline(exporter.warc(gzipped), target);
    return gzipped ? pipeline(exporter.jsonLines(), createGzip(), target) : pipeline(exporter.jsonLines(), target);
  };
  await (path === '-' ? write(process.stdout) : replaceFile(path, write));
  if (json) context.terminal.report(true, { pages: exporter.pages, file: path, format }, []);
  else context.terminal.log(`Exported ${formatCount(exporter.pages, 'page')}${path === '-' ? '' : ` to ${path}`}.`);
  if (exporter.damage.length > 0) {
    throw new DamagedDataError(
      `The page log is damaged, and what was lost there is not in the export. Run: ${formatNextCommand(context, 'check')}`,
    );
  }
}

function formatOf(path: string): 'warc' | 'jsonl' {
  if (/\.warc(?:\.gz)?$/i.test(path)) return 'warc';
  if (path === '-' || /\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(path)) return 'jsonl';
  throw new InputError(
    `The name ${path} does not tell the format. End it in .warc, .warc.gz or .jsonl, or give --format.`,
  );
}

/** An export that fails leaves an earlier one of the same name as it was. */
async function replaceFile(path: string, write: (target: NodeJS.WritableStream) => Promise<void>): Promise<void> {
  const draft = `${path}.part`;
  try {
    await write(createWriteStream(draft, { flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

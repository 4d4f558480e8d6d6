// Compares the words that Dowser reads in public sample files with those that poppler and pandoc read.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXTRACTORS, PageRefusedError } from '#dist/common/index.js';
import { installDebianPackages } from '#dist/scripts/dev/bench/harness/Workspace.js';

const LEAST_SHARE = 0.98;
const OPTIONS = { encoding: 'utf8', maxBuffer: 1 << 28, stdio: ['ignore', 'pipe', 'ignore'] };

/** The distinct runs of two or more letters. */
const wordsIn = (text) =>
  new Set(
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/\p{L}{2,}/gu),
  );

/** The texts in pandoc's tree, without the addresses and names of styles that it holds too. */
function textOf(node) {
  if (Array.isArray(node)) return node.map(textOf).join('');
  if (typeof node !== 'object' || node === null) return '';
  if (node.t === 'Str') return node.c;
  if (node.t === 'Code' || node.t === 'CodeBlock') return ` ${node.c[1]} `;
  return /^(?:Emph|Strong|Underline|Strikeout|SmallCaps|Span|Link)$/.test(node.t)
    ? textOf(node.c)
    : ` ${textOf(node.c)} `;
}

/** Older versions of pandoc read no pptx or xlsx, so there its expected reading beside the file stands in. */
function peerText(path, type) {
  if (type === 'pdf') return execFileSync('pdftotext', [path, '-'], OPTIONS);
  if (type === 'pptx' || type === 'xlsx') {
    const strings = readFileSync(path.replace(/\w+$/, 'native'), 'utf8').matchAll(/\bStr\s+"((?:[^"\\]|\\.)*)"/g);
    const unescape = (text) => text.replace(/\\(\d+)|\\./g, (_, code = 32) => String.fromCodePoint(code));
    return Array.from(strings, ([, text]) => unescape(text)).join(' ');
  }
  return textOf(JSON.parse(execFileSync('pandoc', ['--to', 'json', path], OPTIONS)).blocks);
}

async function compare(path, extractor) {
  let own = '';
  try {
    const { blocks, title } = await extractor.extract(readFileSync(path), {
      url: 'http://s.test/_',
      encoding: 'UTF-8',
    });
    own = `${title}\n${blocks.text}`;
  } catch (error) {
    if (!(error instanceof PageRefusedError)) throw error;
    // The peer has no password either.
    if (error.message.includes('encrypted') && path.includes('password')) return { words: 0, missed: [] };
  }
  const [found, expected] = [wordsIn(own), wordsIn(peerText(path, extractor.type))];
  return { words: expected.size, missed: [...expected].filter((word) => !found.has(word)) };
}

/** Prints the share for each type, and the files that fall short. Resolves to whether the share of all is enough. */
export async function checkDocuments(folder) {
  await installDebianPackages(['poppler-utils', 'pandoc']);
  const results = [];
  for (const name of readdirSync(folder, { recursive: true }).sort()) {
    const extractor = EXTRACTORS.forFile(name);
    if (extractor?.hasSignature)
      results.push({ name, type: extractor.type, ...(await compare(join(folder, name), extractor)) });
  }
  const report = (label, files) => {
    const words = files.reduce((sum, file) => sum + file.words, 0);
    const share = 1 - files.reduce((sum, file) => sum + file.missed.length, 0) / words;
    console.log(`${label}: ${share.toFixed(3)} of ${words} words in ${files.length} files are found`);
    return share;
  };
  const share = report('documents', results);
  for (const type of new Set(results.map((file) => file.type)))
    report(
      `  ${type}`,
      results.filter((file) => file.type === type),
    );
  for (const { name, words, missed } of results.filter((file) => file.missed.length > (1 - LEAST_SHARE) * file.words))
    console.log(`  ${name} lacks ${missed.length} of ${words}: ${missed.slice(0, 12).join(' ')}`);
  return share >= LEAST_SHARE;
}

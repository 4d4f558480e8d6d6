import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { Blocks } from '../document/Blocks.js';

/** Raise it when the same document gives other passages. */
export const PASSAGES_VERSION = 1;
export const PASSAGE_HASH_BYTES = 12;

/** About 200 tokens of English, which with the headings is what small models read. */
const PASSAGE_LENGTH = 800;
const MAX_HEADING_LENGTH = 100;
/** About a thousand printed pages. */
const MAX_PASSAGES = 5000;
const MARK_LENGTH = 32;
const SENTENCE_END = /(?<=[.!?] |[。！？])/;
/** Such a character says as much as three letters, and takes a token. */
const IDEOGRAPH = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;

/** A piece of a document that is embedded on its own. */
export interface Passage {
  /** With the document's title and its headings before it. */
  text: string;
  /** Passages with the same text share one vector. */
  hash: string;
  /** Of how it begins, by which a snippet finds it again. */
  mark: number;
}

export const markOf = (text: string): number => crc32(text.slice(0, MARK_LENGTH));

/** Cuts a document's content into passages, none of which crosses a heading. */
export function passagesOf({ title, description }: { title: string; description: string }, blocks: Blocks): Passage[] {
  const passages: Passage[] = [];
  let headings: string[] = [];
  let [body, size, mark] = ['', 0, 0];
  const end = (): void => {
    const path = new Set(
      [title, ...headings.filter(Boolean).slice(-2)].map((text) => text.slice(0, MAX_HEADING_LENGTH)),
    );
    const text = `${[...path].filter(Boolean).join(' > ')}\n${body}`.trim();
    if (text !== '')
      passages.push({ text, mark, hash: hash('sha256', text, 'buffer').toString('latin1', 0, PASSAGE_HASH_BYTES) });
    [body, size] = ['', 0];
  };
  for (const [number, line] of blocks.text.split('\n').entries()) {
    if (passages.length >= MAX_PASSAGES) break;
    if (line === '' || blocks.isBoilerplate(number)) continue;
    const level = blocks.headingLevel(number);
    if (level > 0) {
      if (body !== '') end();
      headings = Object.assign(headings.slice(0, level - 1), { [level - 1]: line });
      continue;
    }
    for (const [at, piece] of passageStartsIn(line).entries()) {
      if (size > 0 && size + sizeOf(piece) > PASSAGE_LENGTH) end();
      if (size === 0) mark = markOf(piece);
      body += at === 0 && size > 0 ? `\n${piece}` : piece;
      size += sizeOf(piece);
    }
  }
  if (passages.length === 0 && body === '') body = description;
  if (body !== '' || passages.length === 0) end();
  return passages.slice(0, MAX_PASSAGES);
}

const sizeOf = (text: string): number => text.length + 2 * (text.match(IDEOGRAPH)?.length ?? 0);

/** The pieces of a line with which a passage may begin. A line stays whole if it can, and else its sentences do. */
export function passageStartsIn(line: string): string[] {
  if (sizeOf(line) <= PASSAGE_LENGTH) return [line];
  return line
    .split(SENTENCE_END)
    .flatMap((sentence) => sentence.match(new RegExp(`.{1,${PASSAGE_LENGTH}}`, 'gsu')) ?? []);
}

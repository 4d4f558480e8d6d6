import { PageRefusedError } from '../platform/errors.js';

/** For documents other than HTML. The size of the file itself is a setting. */
export const DOCUMENT_LIMITS = {
  pages: 20_000,
  characters: 30_000_000,
  /** Paragraphs and table cells. */
  lines: 3_000_000,
  links: 50_000,
  /** Of the parts of a zipped file that hold text. Pictures are never unpacked. */
  unpackedBytes: 256 << 20,
  pdfMemoryBytes: 768 << 20,
  nesting: 1000,
} as const;

export function requireAtMost(count: number, limit: number, things: string): void {
  if (count > limit) throw new PageRefusedError(`it has more than ${limit.toLocaleString('en-US')} ${things}`);
}

/** Counts text as it is found, so that a document past a limit is refused before it fills the memory. */
export class TextBudget {
  private characters = 0;
  private lines = 0;

  spend(characters: number, lines = 1): void {
    requireAtMost((this.characters += characters), DOCUMENT_LIMITS.characters, 'characters of text');
    requireAtMost((this.lines += lines), DOCUMENT_LIMITS.lines, 'paragraphs and cells');
  }
}

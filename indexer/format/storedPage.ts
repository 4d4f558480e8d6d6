/*
 * A stored page is the length of its head (a varint), the head as JSON, then its parts, each packed by itself.
 * A snippet thus unpacks a few kilobytes, however long the page is.
 */
import { pack, unpack } from '../../common/index.js';
import { ByteReader, type ByteWriter, decodeJson, encodeJson } from './bytes.js';
import type { ByteSource } from './IndexFile.js';

const HEAD_GUESS_BYTES = 512;

/** A stretch of a page's text. */
export interface Passage {
  /** One block a line. */
  text: string;
  /** Where each section starts in `text`, with its fragment and heading. The first may have begun earlier. */
  sections: [offset: number, anchor: string, heading: string][];
}

/** The positions at which a part begins in the headings, the definitions and the body. */
export type PartStart = [headings: number, definitions: number, body: number];

export interface PageHead {
  url: string;
  title: string;
  description: string;
  fetchedAt: number;
  /** One for each part of the content. A last part holds the furniture, if there is any. */
  starts: PartStart[];
}

type StoredHead = PageHead & { partBytes: number[] };

export function writeStoredPage(target: ByteWriter, head: PageHead, passages: Passage[]): void {
  const parts = passages.map(({ text, sections }) => pack(Buffer.from(`${JSON.stringify(sections)}\n${text}`)));
  const json = encodeJson({ ...head, partBytes: parts.map((part) => part.length) } satisfies StoredHead);
  target.varint(json.length);
  target.bytes(json);
  for (const part of parts) target.bytes(part);
}

export class StoredPage {
  readonly head: Readonly<PageHead>;
  private readonly partBytes: number[];
  private readonly partsOffset: number;

  constructor(
    private readonly source: ByteSource,
    offset: number,
    length: number,
  ) {
    const reader = new ByteReader(source.read(offset, Math.min(length, HEAD_GUESS_BYTES)));
    const headBytes = reader.varint();
    const end = reader.at + headBytes;
    const json =
      end > reader.bytes.length ? source.read(offset + reader.at, headBytes) : reader.bytes.subarray(reader.at, end);
    const head = decodeJson<StoredHead>(json);
    this.head = head;
    this.partBytes = head.partBytes;
    this.partsOffset = offset + end;
  }

  get partCount(): number {
    return this.partBytes.length;
  }

  passage(part: number): Passage {
    const offset = this.partBytes.slice(0, part).reduce((sum, bytes) => sum + bytes, this.partsOffset);
    const stored = unpack(this.source.read(offset, this.partBytes[part])).toString();
    const divide = stored.indexOf('\n');
    return { text: stored.slice(divide + 1), sections: JSON.parse(stored.slice(0, divide)) as Passage['sections'] };
  }

  /** Every line of the content and the furniture. */
  lines(): string[] {
    return this.partBytes
      .map((_, part) => this.passage(part).text)
      .join('')
      .split('\n');
  }
}

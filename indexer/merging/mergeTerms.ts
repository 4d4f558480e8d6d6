import TinyQueue from 'tinyqueue';
import { compareText } from '../../common/index.js';
import type { IndexFile } from '../format/IndexFile.js';
import { NO_MORE_DOCS, PostingCursor } from '../format/PostingCursor.js';
import { TermScanner } from '../format/TermScanner.js';
import { TermWriter } from '../format/TermWriter.js';
import type { StreamedFile } from './StreamedFile.js';

export interface TermFile {
  file: IndexFile;
  /** The new number of each of its documents, or -1. They rise from one file to the next. */
  newDocs: Int32Array;
}

interface TermSource {
  order: number;
  term: string;
  scanner: TermScanner;
  cursor: PostingCursor;
  newDocs: Int32Array;
}

/** Streams the terms of several files into one. `lengths` holds the length codes by the new numbers. */
export async function mergeTerms(files: readonly TermFile[], target: StreamedFile, lengths: Uint8Array): Promise<void> {
  const writer = new TermWriter(target, lengths);
  const queue = new TinyQueue<TermSource>([], (a, b) => compareText(a.term, b.term) || a.order - b.order);
  const advance = (source: TermSource): void => {
    if (!source.scanner.next()) return;
    source.term = source.scanner.term();
    queue.push(source);
  };
  files.forEach(({ file, newDocs }, order) => {
    const scanner = new TermScanner(file, file.scanner());
    advance({ order, term: '', scanner, cursor: new PostingCursor(file.scanner()), newDocs });
  });
  for (let source = queue.pop(); source; source = queue.pop()) {
    const { term } = source;
    copyPostings(source, writer);
    advance(source);
    if (queue.peek()?.term === term) continue;
    writer.endTerm(term);
    if (target.isFlushDue) await target.flush();
  }
  writer.finish();
}

function copyPostings({ scanner, cursor, newDocs }: TermSource, { postings }: TermWriter): void {
  cursor.reset(scanner);
  for (let doc = cursor.seek(0); doc !== NO_MORE_DOCS; doc = cursor.seek(doc + 1)) {
    if (newDocs[doc] < 0) continue;
    postings.addCounts(newDocs[doc], cursor.readCounts(), cursor.counts);
    cursor.copyPositions(postings.positions);
  }
}

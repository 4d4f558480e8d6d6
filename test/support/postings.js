import { ByteWriter } from '#dist/indexer/support/bytes.js';
import { PostingWriter } from './PostingWriter.js';

/** The bytes of one term, and its entry in a dictionary. */
export function encodePostings(postings, fileDocs) {
  const writer = new PostingWriter(fileDocs);
  for (const { doc, places, sharesPlaces } of postings) writer.add(doc, places, places.length, sharesPlaces);
  const file = new ByteWriter();
  const postingBytes = writer.flush(file);
  const entry = { docCount: postings.length, offset: 0, postingBytes, positionBytes: file.length - postingBytes };
  return { file: file.take(), entry };
}

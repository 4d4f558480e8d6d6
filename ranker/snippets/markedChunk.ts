import { markOf, passageStartsIn } from '../../common/index.js';
import type { PageText } from '../retrieval/FetchedPage.js';

/** The chunk in which an embedded passage begins. Undefined if the index has set that text aside as boilerplate. */
export function markedChunk(text: PageText, mark: number): number | undefined {
  const { chunks } = text;
  for (let chunk = 0, passage = -1, start = 0; chunk < chunks.count; start += chunks.lengthOf(chunk++)) {
    if (chunks.startsPart(chunk)) [passage, start] = [passage + 1, 0];
    const lines = text
      .passage(passage)
      .text.slice(start, start + chunks.lengthOf(chunk))
      .split('\n');
    if (lines.some((line) => passageStartsIn(line).some((piece) => markOf(piece) === mark))) return chunk;
  }
  return undefined;
}

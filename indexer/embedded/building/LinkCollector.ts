import { hashText, urlKey } from '../../../common/index.js';
import { LinkChunkWriter } from '../format/linkChunk.js';
import { type List, type ListFunctions, ListKernel } from '../kernels/ListKernel.js';

/** Of links.as.ts. */
interface LinkFunctions extends ListFunctions {
  cells: List;
  numbers: List;
  newLinks: List;
  numberLinks(): void;
}

/** Gathers the links out of a run of pages. A link that it has seen before costs no string. */
export class LinkCollector {
  readonly chunk = new LinkChunkWriter();
  private readonly kernel = new ListKernel<LinkFunctions>('links');

  get heldBytes(): number {
    return this.kernel.buffer.byteLength;
  }

  /** Takes a document's `linkList`. */
  add(list: Buffer): void {
    const { kernel, chunk } = this;
    const { functions } = kernel;
    kernel.fill(functions.cells.value, list);
    functions.numberLinks();
    const bounds = kernel.numbersOf(functions.newLinks.value);
    for (let at = 0; at < bounds.length; at += 3) {
      const url = list.toString('utf8', bounds[at], bounds[at + 1]);
      chunk.addLink(hashText(urlKey(url)), list, bounds[at + 1] + 1, bounds[at + 2]);
    }
    chunk.addDocument(kernel.numbersOf(functions.numbers.value));
  }
}

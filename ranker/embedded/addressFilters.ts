import { UrlPattern } from '../../common/index.js';
import { bitmapWords, type Segment } from '../../indexer/index.js';

/** One search mostly asks for all patterns, and then the addresses are let go. */
const knownUrls = new WeakMap<Segment, WeakRef<string[]>>();

/** The documents whose URLs match one of the owner's patterns. It is worked out once for each segment. */
export function docsMatching(segment: Segment, text: string): Int32Array {
  return segment.file.once(`address.${text}`, () => {
    const [pattern, docs] = [new UrlPattern(text), new Int32Array(bitmapWords(segment.size))];
    urlsOf(segment).forEach((url, doc) => pattern.matches(url) && (docs[doc >> 5] |= 1 << doc));
    return docs;
  });
}

function urlsOf(segment: Segment): string[] {
  let urls = knownUrls.get(segment)?.deref();
  if (!urls) {
    const store = segment.pageScanner();
    urls = Array.from({ length: segment.size }, (_, doc) => segment.storedPage(doc, store).head.url);
    knownUrls.set(segment, new WeakRef(urls));
  }
  return urls;
}

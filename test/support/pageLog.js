import { encodeDocument, extractPage, EXTRACTORS, PageLogWriter, urlKey } from '#dist/common/index.js';

/** The log entry that the crawler writes for a page. */
export function pageEntry(url, html, header = {}) {
  const bytes = Buffer.from(html);
  const fullHeader = {
    url,
    encoding: 'UTF-8',
    fetchedAt: 1e12,
    extractor: EXTRACTORS.forMediaType('text/html').version,
    ...header,
  };
  return {
    kind: 'page',
    key: urlKey(url),
    header: fullHeader,
    parsed: encodeDocument(extractPage(bytes, fullHeader)),
    raw: bytes,
  };
}

export const aliasEntry = (url, target) => ({ kind: 'alias', key: urlKey(url), target: urlKey(target) });

export const deletionEntry = (url) => ({ kind: 'deletion', key: urlKey(url) });

/** Appends entries to the page log of a DataFolder and shows them to readers. */
export async function appendToLog(data, entries, options) {
  const writer = await PageLogWriter.open(data, options);
  try {
    for (const entry of entries) writer.append(entry);
    await writer.sync();
    await writer.publish();
  } finally {
    await writer.close();
  }
}

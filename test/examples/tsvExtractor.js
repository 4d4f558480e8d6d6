import { plainDocument } from '#dist/common/extract/plainDocument.js';

/** A new media type: a table of tab-separated values, whose first line names the columns. */
export const tsvExtractor = {
  type: 'tsv',
  group: 'text',
  version: 1,
  mediaTypes: ['text/tab-separated-values'],
  fileExtensions: ['.tsv'],

  async extract(bytes, origin) {
    // As a heavy library would be, this is loaded only when the first such file is met.
    const { decodeText } = await import('#dist/common/extract/html/encoding.js');
    const lines = decodeText(bytes, origin.encoding).split(/\r?\n/);
    const rows = lines.map((line) => line.split('\t'));
    return plainDocument(origin, {
      type: 'tsv',
      title: origin.url.split('/').at(-1),
      blocks: rows.map((cells, at) => ({ kind: 'row', cells, isHeader: at === 0, startsTable: at === 0 })),
      links: rows.flat().flatMap((cell) => (/^https?:/.test(cell) ? [{ url: cell, text: '' }] : [])),
    });
  },
};

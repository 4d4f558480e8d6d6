import type { Block } from '../../document/Block.js';
import type { Extractor } from '../Extractor.js';
import { bareLinks, fileDocument, type FileParts, fileDate } from '../fileDocument.js';
import { DOCUMENT_LIMITS, requireAtMost, TextBudget } from '../limits.js';
import { damaged, UnreadableError } from '../unreadable.js';
import { blocksOf } from './paragraphs.js';
import { PdfFile, type PdfPage } from './PdfFile.js';
import { withPdfium } from './pdfium.js';

const SIGNATURE = /^(?:\xef\xbb\xbf)?\s*%PDF-/;

export const pdfExtractor: Extractor = {
  type: 'pdf',
  group: 'pdf',
  version: 1,
  mediaTypes: ['application/pdf', 'application/x-pdf'],
  fileExtensions: ['.pdf'],
  hasSignature: (bytes) => SIGNATURE.test(Buffer.from(bytes.subarray(0, 32)).toString('latin1')),

  async extract(bytes, origin) {
    const { pages, ...metadata } = await withPdfium((library) => {
      const file = new PdfFile(library, bytes);
      const read = { pages: readPages(file), ...metadataOf(file) };
      file.close();
      return read;
    });
    const blocks = blocksOf(pages);
    if (blocks.length === 0 && pages.some(({ isPicture }) => isPicture))
      throw new UnreadableError('it is a scan: its pages are pictures, with no text');
    const marked = pages.flatMap(({ links }) => links);
    // An address that is broken over two lines is whole only in its link.
    const written = marked.length > 0 ? [] : blocks.flatMap((block) => ('text' in block ? bareLinks(block.text) : []));
    const links = [...marked, ...written];
    return fileDocument(origin, { type: 'pdf', ...metadata, heading: coverHeading(blocks), blocks, links });
  },
};

function readPages(file: PdfFile): PdfPage[] {
  if (file.pageCount === 0) throw damaged('PDF');
  requireAtMost(file.pageCount, DOCUMENT_LIMITS.pages, 'pages');
  const budget = new TextBudget();
  return Array.from({ length: file.pageCount }, (_, index) => {
    const page = file.page(index);
    for (const { text } of [...page.lines, ...page.links]) budget.spend(text.length);
    for (const entry of page.entries) budget.spend(entry.length);
    return page;
  });
}

function metadataOf(file: PdfFile): Partial<FileParts> {
  const subject = file.info('Subject');
  return {
    title: file.info('Title'),
    // One word there is a label, or the stand-in of the program that wrote the file.
    description: subject.includes(' ') ? subject : '',
    language: file.language(),
    date: fileDate(file.info('CreationDate').replace('D:', '')),
    modified: fileDate(file.info('ModDate').replace('D:', '')),
    keywords: { author: [file.info('Author')] },
  };
}

/** The largest heading of the first page that has one, since a series or a publisher often stands above the title. */
function coverHeading(blocks: readonly Block[]): string | undefined {
  const headings = blocks.filter((block) => block.kind === 'heading');
  return headings
    .filter(({ page }) => page === headings[0].page)
    .sort((a, b) => a.level - b.level)
    .at(0)?.text;
}

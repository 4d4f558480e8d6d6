import { ExtractorRegistry } from './ExtractorRegistry.js';
import { htmlExtractor } from './html/htmlExtractor.js';
import { docxExtractor } from './office/docxExtractor.js';
import { epubExtractor } from './office/epubExtractor.js';
import { odpExtractor, odsExtractor, odtExtractor } from './office/openDocumentExtractors.js';
import { pptxExtractor } from './office/pptxExtractor.js';
import { xlsxExtractor } from './office/xlsxExtractor.js';
import { pdfExtractor } from './pdf/pdfExtractor.js';
import { markdownExtractor } from './text/markdownExtractor.js';
import { textExtractor } from './text/textExtractor.js';

/** A new media type is a file with its Extractor and an entry here. */
export const EXTRACTORS = new ExtractorRegistry([
  htmlExtractor,
  pdfExtractor,
  docxExtractor,
  xlsxExtractor,
  pptxExtractor,
  odtExtractor,
  odsExtractor,
  odpExtractor,
  epubExtractor,
  textExtractor,
  markdownExtractor,
]);

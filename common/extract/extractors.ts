import { ExtractorRegistry } from './ExtractorRegistry.js';
import { htmlExtractor } from './html/htmlExtractor.js';

/** A new media type is a file with its Extractor and an entry here. */
export const EXTRACTORS = new ExtractorRegistry([htmlExtractor]);

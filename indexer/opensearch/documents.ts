/**
 * What a URL is in OpenSearch. Its text arrives as the terms of Dowser's own analyzer, and each term with its BM25F
 * frequency, so that OpenSearch only has to add up what the embedded index would.
 */
import { unescape } from 'node:querystring';
import { clip, hashText, readStemTerm, rowId } from '../../common/index.js';
import { BLOCK_GAP, FIELDS, BOILERPLATE_MARK, type Zone } from '../embedded/format/fields.js';
import type { Passage } from '../embedded/format/storedPage.js';
import type { SignalValues } from '../signals/siteSignals.js';
import type { IndexedPage } from '../IndexedPage.js';
import { FREQUENCY_SIMILARITY } from './frequencyCodes.js';
import { withSchemaMappings } from './schemaFields.js';

export const INDEX_FORMAT = 3;
/** Its documents are searched as they are, while the next index run writes each again. */
export const OLDEST_INDEX_FORMAT = 1;

/** The fields that have positions: those of the content by their numbers, then the boilerplate and the link text. */
export const SPANS = [...FIELDS, 'boilerplate', 'links'] as const;
export type Span = (typeof SPANS)[number];

/** Has each term of a page once, with the code of its frequency. Queries both filter and score by it. */
export const TERMS_FIELD = 'weighted_terms';
/** Before a term in that field. */
export const ZONE_MARKS: Record<Zone, string> = { text: '', links: '>', boilerplate: BOILERPLATE_MARK };
/** A term at the position of each identifier that has parts. */
export const PARTS_MARK = '&';

export interface PageHead extends IndexedPage {
  /** The adjusted PageRank. Stored names are those of format 1. */
  standing: number;
  /** Without those that have their fallback. */
  signals?: SignalValues;
}

/** One of format 1 has no field values. */
export const readHead = (json: string): PageHead => ({
  fields: { keywords: {}, numbers: {} },
  ...(JSON.parse(json) as Omit<PageHead, 'fields'>),
});

export interface StoredText {
  content: Passage[];
  /** Their shapes. Format 1 has none. */
  chunks?: number[];
  boilerplate?: Passage;
}

export interface UrlDocument {
  /** A URL that is gone keeps a document, so that a late message cannot bring its page back. So does a page that is held back. */
  kind: 'page' | 'alias' | 'none';
  /** Stands for all that it was built from. */
  stamp: number;
  /** The id of the document that an alias leads to. */
  target?: string;
  [field: string]: unknown;
}

export const documentId = (key: string): string => rowId(key).toString('hex');

const NEEDS_NO_ESCAPE = /^[\w=+#:]*$/;

/** Without what parts terms, or a term from its frequency. */
export function escapeTerm(term: string): string {
  if (NEEDS_NO_ESCAPE.test(term)) return term;
  return term.toWellFormed().replace(/[\s\p{Cc}|.%]/gu, (character) => `%${character.charCodeAt(0).toString(16)};`);
}

export function unescapeTerm(term: string): string {
  return term.replace(/%(\w+);/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** Among positions a stem has no language, which keeps queries over many languages small. */
export function placedTerm(term: string): string {
  const stem = readStemTerm(term)?.stem;
  return escapeTerm(stem === undefined ? term : `+${stem}`);
}

/** A document lacks it if the signal has its fallback there. */
export const signalField = (name: string): string => `signals.${name}`;

/** A path can be longer than a term may be. */
export const pathTerm = (path: string): string => hashText(path.toLowerCase()).toString(36);

const MAX_ADDRESS_LENGTH = 8000;

/** The spellings of a URL that a UrlPattern is matched against. */
export const addressTerms = (url: string): string[] =>
  [...new Set([url, unescape(url)])].map((each) => clip(each.toLowerCase().toWellFormed(), MAX_ADDRESS_LENGTH));

const PLACED = {
  type: 'text',
  analyzer: 'placed',
  search_analyzer: 'spaced',
  norms: false,
  position_increment_gap: BLOCK_GAP,
};
const FILTER = { type: 'keyword', doc_values: false };
const STORED = { type: 'text', index: false, store: true };
const valuesOnly = (type: string): object => ({ type, index: false });
const each = (names: readonly string[], mapping: object): object => ({
  properties: Object.fromEntries(names.map((name) => [name, mapping])),
});

/** These cannot be changed in an index that is open. */
export const FIXED_SETTINGS = {
  analysis: {
    tokenizer: { spaces: { type: 'whitespace', max_token_length: 100_000 } },
    // The terms of one token, joined by bars, share a position.
    filter: { bars: { type: 'pattern_capture', patterns: ['([^|]+)'], preserve_original: false } },
    analyzer: {
      placed: { tokenizer: 'spaces', filter: ['bars'] },
      weighted: { tokenizer: 'spaces', filter: ['delimited_term_freq'] },
      spaced: { tokenizer: 'spaces' },
    },
  },
  similarity: { frequency: FREQUENCY_SIMILARITY },
};

export const MAPPINGS = {
  dynamic: 'strict',
  // The page store has all that a document is built from.
  _source: { enabled: false },
  // A new site-wide signal needs no change here.
  dynamic_templates: [{ signals: { path_match: signalField('*'), mapping: { type: 'double' } } }],
  properties: withSchemaMappings({
    kind: { type: 'keyword' },
    /** The same as `_id`, which is a stored field. To read one of those is to unpack the whole document. */
    id_column: valuesOnly('keyword'),
    stamp: valuesOnly('long'),
    target: STORED,
    head: STORED,
    /** For the ranking job, which reads the heads of all pages. */
    head_column: { type: 'binary', doc_values: true },
    stored: STORED,
    paths: FILTER,
    addresses: FILTER,
    stemmer: { type: 'keyword' },
    /** The hash of the URL key, which breaks ties. */
    key: valuesOnly('long'),
    /** Its duplicate group. */
    fold: { type: 'long' },
    /** The same or, without one, its key. */
    group: valuesOnly('long'),
    sketch: valuesOnly('keyword'),
    /** The adjusted PageRank. */
    standing: { type: 'rank_feature' },
    signals: { type: 'object', dynamic: true },
    [TERMS_FIELD]: {
      type: 'text',
      analyzer: 'weighted',
      search_analyzer: 'spaced',
      similarity: 'frequency',
      index_options: 'freqs',
      norms: false,
    },
    forms: valuesOnly('keyword'),
    placed: each(SPANS, PLACED),
    /** What one occurrence counts in each span, at its length. */
    units: each(SPANS, valuesOnly('float')),
  }),
};

interface FrequencyModel {
  fieldFrequency(field: number, count: number, lengthCode: number): number;
}

export type ZoneModels = Record<Zone, FrequencyModel>;

/** The part of ranking that is worked out as a page is indexed. */
export interface Weighing {
  /** Changes with the weights. */
  fingerprint: string;
  /** From the average length of each field, and of a page's incoming link text. */
  models(textLengths: number[], linkLength: number): ZoneModels;
}

import {
  type ContentSelectors,
  flagsOf,
  hashText,
  type PageRecord,
  SCHEMA,
  stemmingLanguage,
} from '../../common/index.js';
import { fieldSource } from '../embedded/building/fieldSource.js';
import { Inverter } from '../embedded/building/Inverter.js';
import { invertPage } from '../embedded/building/invertPage.js';
import { layOut, type PageLayout } from '../embedded/building/pageLayout.js';
import { type Piece, piecesOf, shapesOf } from '../embedded/building/PartCutter.js';
import { readPage } from '../embedded/building/readPage.js';
import { Sketch } from '../signals/sketch.js';
import { pathsOf } from '../embedded/building/urlTerms.js';
import { Workbench } from '../embedded/building/Workbench.js';
import { BODY } from '../embedded/format/fields.js';
import { indexedPage } from '../IndexedPage.js';
import { addLinkTexts } from '../embedded/building/linkTerms.js';
import type { CreditedText } from '../signals/links/linkText.js';
import type { SignalValues } from '../signals/siteSignals.js';
import { addressTerms, type PageHead, pathTerm, type StoredText, type Weighing } from './documents.js';
import { schemaValues } from './schemaFields.js';
import { ZoneWriter } from './ZoneWriter.js';

/** Snippets come from this much of a page's content, and as much of its boilerplate. */
const MAX_STORED_LENGTH = 2_000_000;

/** What a page's document holds beside the page itself. */
export interface PageSignals {
  template: ReadonlySet<number>;
  linkTexts: readonly CreditedText[];
  adjustedRank: number;
  /** 0 for a page that has no duplicate. */
  duplicateGroup: number;
  /** Of the site-wide signals, without fallbacks. */
  values?: SignalValues;
}

export interface BuiltPage {
  fields: Record<string, unknown>;
  /** The length code of each field, and last that of the link text. */
  lengthCodes: number[];
  isCutShort: boolean;
}

/** Analyses pages for OpenSearch, just as for a segment. */
export class DocumentBuilder {
  private readonly bench = new Workbench();
  private readonly sketch = new Sketch();

  /** Throws PageRefusedError for a page that its extractor now refuses. */
  async build(
    record: PageRecord,
    signals: PageSignals,
    selectors: ContentSelectors,
    models: ReturnType<Weighing['models']>,
  ): Promise<BuiltPage> {
    const { bench, sketch } = this;
    const { header, key, sequence } = record;
    const { url, fetchedAt } = header;
    const page = await readPage(record, selectors);
    const layout = layOut(page, signals.template);
    const source = fieldSource(header, page, layout, signals.template);
    const { title, description, language } = source.document;
    const { text } = page.blocks;
    const stemmer = stemmingLanguage(language);

    bench.lexicon.makeRoom();
    const zones = new ZoneWriter(bench.lexicon, models);
    const invert = (isLinkText: boolean, fill: (inverter: Inverter) => void): Uint8Array => {
      const inverter = new Inverter(bench);
      inverter.startDocument(stemmer);
      fill(inverter);
      zones.isCutShort ||= inverter.isCutShort;
      const codes = inverter.endDocument();
      zones.add(inverter, codes, isLinkText);
      return codes;
    };
    const textCodes = invert(false, (inverter) => invertPage(inverter, sketch, source, page, layout));
    const linkCodes = invert(true, (inverter) => addLinkTexts(inverter, signals.linkTexts));

    const { adjustedRank: standing, duplicateGroup: fold } = signals;
    const [flags, values] = [flagsOf(header), SCHEMA.valuesOf(source)];
    const head: PageHead = {
      ...indexedPage({ url, title, description, sequence, fetchedAt }, flags, values),
      standing,
      signals: signals.values,
    };
    const fields = {
      ...zones.fields,
      head: JSON.stringify(head),
      stored: JSON.stringify(storedText(text, layout)),
      ...schemaValues(flags, values),
      paths: pathsOf(url).map(pathTerm),
      addresses: addressTerms(url),
      stemmer,
      key: hashText(key),
      fold: fold || undefined,
      group: fold || hashText(key),
      sketch: Buffer.from(sketch.take()).toString('base64'),
      standing,
      signals: signals.values,
    };
    return { fields, lengthCodes: [...textCodes, linkCodes[BODY]], isCutShort: zones.isCutShort };
  }
}

function storedText(text: string, { parts, boilerplate }: PageLayout): StoredText {
  const textOf = (pieces: Piece[]): string =>
    pieces.map(({ start, end, endsLine }) => text.slice(start, end) + (endsLine ? '\n' : '')).join('');
  let length = 0;
  const kept = parts.filter((part) => (length += part.length) <= MAX_STORED_LENGTH);
  return {
    content: kept.map((part) => ({ text: textOf(piecesOf(part)), ...part.outline })),
    chunks: shapesOf(kept),
    boilerplate:
      boilerplate.length > 0 ? { text: textOf(boilerplate).slice(0, MAX_STORED_LENGTH), sections: [] } : undefined,
  };
}

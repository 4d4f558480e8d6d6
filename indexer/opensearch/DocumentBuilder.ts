import {
  type ContentSelectors,
  type DocumentUnits,
  type FieldSource,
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
import { pathsOf } from '../embedded/building/urlTerms.js';
import { Workbench } from '../embedded/building/Workbench.js';
import { BODY } from '../embedded/format/fields.js';
import { indexedPage } from '../IndexedPage.js';
import { addLinkTexts } from '../embedded/building/linkTerms.js';
import type { CreditedText } from '../signals/links/linkText.js';
import type { SignalValues } from '../signals/siteSignals.js';
import { addressTerms, type PageHead, pathTerm, type StoredText, type ZoneModels } from './documents.js';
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
  /** The fields that hold its terms; see `IndexedUrl`. A page that is held back has none. */
  analysed?: Uint8Array;
  isCutShort: boolean;
}

interface AnalysedPage {
  source: FieldSource;
  layout: PageLayout;
  stemmer: string;
  sketch: Uint8Array;
}

/** Analyses pages for OpenSearch, just as for a segment. Its methods throw PageRefusedError for a page that its extractor now refuses. */
export class DocumentBuilder {
  private bench = new Workbench();
  private zones = new ZoneWriter(this.bench);

  /** The length code of each field, and last that of the link text. */
  async measure(record: PageRecord, signals: PageSignals, selectors: ContentSelectors): Promise<number[]> {
    const lengthCodes: number[] = [];
    const page = await readPage(record, selectors);
    this.makeRoom();
    this.analyse(record, page, signals, (_, codes, isLinkText) =>
      lengthCodes.push(...(isLinkText ? [codes[BODY]] : codes)),
    );
    return lengthCodes;
  }

  /** A page that is held back gets only the fields by which the ranking job finds its duplicate group. */
  async build(
    record: PageRecord,
    signals: PageSignals,
    selectors: ContentSelectors,
    models: ZoneModels,
    isHeldBack = false,
  ): Promise<BuiltPage> {
    const { header, key, sequence } = record;
    const { url, fetchedAt } = header;
    const page = await readPage(record, selectors);
    const zones = this.makeRoom();
    zones.startDocument();
    const { source, layout, stemmer, sketch } = this.analyse(record, page, signals, (inverter, codes, isLinkText) => {
      if (!isHeldBack) zones.add(inverter, codes, models, isLinkText);
    });
    const { title, description } = source.document;
    const { adjustedRank: standing, duplicateGroup: fold } = signals;
    const [flags, values] = [flagsOf(header), SCHEMA.valuesOf(source)];
    const head: PageHead = {
      ...indexedPage({ url, title, description, sequence, fetchedAt }, flags, values),
      standing,
      signals: signals.values,
    };
    const headJson = JSON.stringify(head);
    const traits = {
      head_column: Buffer.from(headJson).toString('base64'),
      sketch: Buffer.from(sketch).toString('base64'),
    };
    if (isHeldBack) return { fields: traits, isCutShort: false };
    const fields = {
      ...traits,
      head: headJson,
      stored: JSON.stringify(storedText(page.blocks.text, layout)),
      ...schemaValues(flags, values),
      paths: pathsOf(url).map(pathTerm),
      addresses: addressTerms(url),
      stemmer,
      key: hashText(key),
      fold: fold || undefined,
      group: fold || hashText(key),
      standing,
      signals: signals.values,
    };
    return { fields, analysed: zones.endDocument(), isCutShort: zones.isCutShort };
  }

  /** Forgets all words if there are too many. */
  private makeRoom(): ZoneWriter {
    const bench = Workbench.withRoom(this.bench);
    if (bench !== this.bench) [this.bench, this.zones] = [bench, new ZoneWriter(bench)];
    return this.zones;
  }

  /** `take` gets the tokens of the page's own text, and then those of its link text. */
  private analyse(
    { header }: PageRecord,
    page: DocumentUnits,
    { template, linkTexts }: PageSignals,
    take: (inverter: Inverter, lengthCodes: Uint8Array, isLinkText: boolean) => void,
  ): AnalysedPage {
    const layout = layOut(page, template);
    const source = fieldSource(header, page, layout, template);
    const stemmer = stemmingLanguage(source.document.language);
    const invert = (isLinkText: boolean): void => {
      const inverter = new Inverter(this.bench);
      inverter.startDocument(stemmer);
      if (isLinkText) addLinkTexts(inverter, linkTexts);
      else invertPage(inverter, source, page, layout);
      take(inverter, inverter.endDocument(), isLinkText);
    };
    invert(false);
    const sketch = this.bench.sketch();
    invert(true);
    return { source, layout, stemmer, sketch };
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

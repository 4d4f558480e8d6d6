import {
  type ContentSelectors,
  guessLanguage,
  hashText,
  hostOf,
  type PageRecord,
  stemmingLanguage,
} from '../../common/index.js';
import { Inverter } from '../embedded/building/Inverter.js';
import { invertPage } from '../embedded/building/invertPage.js';
import { layOut, type PageLayout, type Piece } from '../embedded/building/pageLayout.js';
import { bytesToIndex, readPage } from '../embedded/building/readPage.js';
import { Sketch } from '../embedded/building/sketch.js';
import { pathsOf } from '../embedded/building/urlTerms.js';
import { Workbench } from '../embedded/building/Workbench.js';
import { BODY } from '../embedded/format/fields.js';
import { addLinkTexts, type CreditedText } from '../signals/links/linkTerms.js';
import { labelTerm, type PageHead, pathTerm, type StoredText, type Weighing } from './documents.js';
import { ZoneWriter } from './ZoneWriter.js';

/** Snippets come from this much of a page's content, and as much of its boilerplate. */
const MAX_STORED_LENGTH = 2_000_000;
const MAX_DOMAIN_LABELS = 16;

/** What a page's document holds beside the page itself. */
export interface PageSignals {
  template: ReadonlySet<number>;
  linkTexts: readonly CreditedText[];
  standing: number;
  /** 0 for a page that folds with none. */
  fold: number;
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

  /** Throws PageRefusedError for HTML that the present extractor refuses. */
  build(
    record: PageRecord,
    signals: PageSignals,
    selectors: ContentSelectors,
    models: ReturnType<Weighing['models']>,
  ): BuiltPage {
    const { bench, sketch } = this;
    const { header, key, sequence } = record;
    const { url, fetchedAt, noarchive = false, private: isPrivate = false } = header;
    const page = readPage(header, bytesToIndex(record, selectors), selectors);
    const { title, description, text } = page.content;
    const language = page.content.language || guessLanguage(text || title);
    const stemmer = stemmingLanguage(language);
    const layout = layOut(page, signals.template);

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
    const textCodes = invert(false, (inverter) => invertPage(inverter, sketch, url, page, layout));
    const linkCodes = invert(true, (inverter) => addLinkTexts(inverter, signals.linkTexts));

    const { standing, fold } = signals;
    const host = hostOf(url);
    const head: PageHead = {
      url,
      title,
      description,
      host,
      language,
      sequence,
      fetchedAt,
      noarchive,
      private: isPrivate,
      standing,
    };
    const subtags = labelTerm(language).split('-');
    const fields = {
      ...zones.fields,
      head: JSON.stringify(head),
      stored: JSON.stringify(storedText(text, layout)),
      private: isPrivate,
      host: labelTerm(host),
      domains: domainsOf(host),
      paths: pathsOf(url).map(pathTerm),
      language: subtags[0],
      languages: subtags.map((_, count) => subtags.slice(0, count + 1).join('-')),
      stemmer,
      key: hashText(key),
      fold: fold || undefined,
      group: fold || hashText(key),
      sketch: Buffer.from(sketch.take()).toString('base64'),
      standing,
    };
    return { fields, lengthCodes: [...textCodes, linkCodes[BODY]], isCutShort: zones.isCutShort };
  }
}

/** All that `site:` may call the host: it and each domain above it, with and without its port. */
function domainsOf(host: string): string[] {
  return [...new Set([host, host.replace(/:\d+$/, '')])].flatMap((name) => {
    const labels = name.split('.');
    return [name, ...labels.map((_, from) => labels.slice(from).join('.')).slice(-MAX_DOMAIN_LABELS)].map(labelTerm);
  });
}

function storedText(text: string, { parts, boilerplate }: PageLayout): StoredText {
  const textOf = (pieces: Piece[]): string =>
    pieces.map(({ start, end, endsLine }) => text.slice(start, end) + (endsLine ? '\n' : '')).join('');
  let length = 0;
  return {
    content: parts
      .filter((part) => (length += part.length) <= MAX_STORED_LENGTH)
      .map(({ pieces, sections }) => ({ text: textOf(pieces), sections })),
    boilerplate:
      boilerplate.length > 0 ? { text: textOf(boilerplate).slice(0, MAX_STORED_LENGTH), sections: [] } : undefined,
  };
}

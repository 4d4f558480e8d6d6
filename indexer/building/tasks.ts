/** The work that is done in threads. Tasks take and give bytes, and open no file. */
import { type ContentSelectors, hostOf, Lexicon, PageRefusedError } from '../../common/index.js';
import { invertLinkTexts, type LinkTermsTask } from '../links/linkTerms.js';
import { type PackedPage, readPage } from './readPage.js';
import { SegmentBuilder } from './SegmentBuilder.js';

/** A segment ends early past this much memory, since a few packed bytes can hold a huge page. */
const MAX_HELD_BYTES = 64 << 20;
const NO_TEMPLATE: ReadonlySet<number> = new Set();

export interface SegmentTask {
  pages: PackedPage[];
  selectors: ContentSelectors;
  /** By host. */
  templates: Map<string, ReadonlySet<number>>;
}

export interface BuiltSegment {
  /** How many of the task's pages were dealt with, from its start. */
  consumed: number;
  /** None if every page was refused. */
  chunks: Uint8Array[];
  problems: string[];
}

let lexicon = new Lexicon();

/** It lasts from one task to the next, so that a thread stems each word once. */
function threadLexicon(): Lexicon {
  return lexicon.isFull ? (lexicon = new Lexicon()) : lexicon;
}

export function segment({ pages, selectors, templates }: SegmentTask): BuiltSegment {
  const words = threadLexicon();
  const builder = new SegmentBuilder(words);
  const { problems } = builder;
  let consumed = 0;
  while (consumed < pages.length && builder.heldBytes < MAX_HELD_BYTES && words.hasRoom) {
    const page = pages[consumed++];
    try {
      builder.add(page, readPage(page, selectors), templates.get(hostOf(page.header.url)) ?? NO_TEMPLATE);
    } catch (error) {
      if (!(error instanceof PageRefusedError)) throw error;
      problems.push(`${page.header.url} was skipped, since ${error.message}.`);
    }
  }
  return { consumed, problems, chunks: builder.pageCount > 0 ? builder.finish() : [] };
}

export function linkTerms(task: LinkTermsTask): Uint8Array[] {
  return invertLinkTexts(task, threadLexicon());
}

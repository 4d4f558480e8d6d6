/** The work that is done in threads. Tasks take and give bytes, and open no file. */
import { type ContentSelectors, hostOf, PageRefusedError } from '../../../common/index.js';
import { invertLinkTexts, type LinkTermsTask } from './linkTerms.js';
import { readPage } from './readPage.js';
import { type PageLabel, SegmentBuilder } from './SegmentBuilder.js';
import { Workbench } from './Workbench.js';

/** A segment ends early past this much memory, since some text has a token for every byte or two. */
const MAX_HELD_BYTES = 128 << 20;
const NO_TEMPLATE: ReadonlySet<number> = new Set();

export interface SegmentTask {
  /** The bytes of each page go from the `end` of the one before to its own. */
  pages: (PageLabel & { end: number })[];
  bytes: Uint8Array;
  selectors: ContentSelectors;
  /** By host. */
  templates: Map<string, ReadonlySet<number>>;
}

export interface BuiltSegments {
  /** The chunks of each. There is mostly one, and none if every page was refused. */
  segments: Uint8Array[][];
  problems: string[];
}

let bench: Workbench | undefined;

function threadBench(): Workbench {
  (bench ??= new Workbench()).lexicon.makeRoom();
  return bench;
}

export function segments({ pages, bytes, selectors, templates }: SegmentTask): BuiltSegments {
  const built: BuiltSegments = { segments: [], problems: [] };
  for (let next = 0, start = 0; next < pages.length;) {
    const own = threadBench();
    const builder = new SegmentBuilder(own, built.problems);
    for (
      ;
      next < pages.length && builder.heldBytes < MAX_HELD_BYTES && own.lexicon.hasRoom;
      start = pages[next++].end
    ) {
      const { header, end } = pages[next];
      try {
        const page = readPage(header, bytes.subarray(start, end), selectors);
        builder.add(pages[next], page, templates.get(hostOf(header.url)) ?? NO_TEMPLATE);
      } catch (error) {
        if (!(error instanceof PageRefusedError)) throw error;
        built.problems.push(`${header.url} was skipped, since ${error.message}.`);
      }
    }
    if (builder.pageCount > 0) built.segments.push(builder.finish());
  }
  return built;
}

export function linkTerms(task: LinkTermsTask): Uint8Array[] {
  return invertLinkTexts(task, threadBench());
}

/** Only has a thread start. */
export function wake(): void {}

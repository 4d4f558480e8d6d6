/** The work that is done in threads. Tasks take and give bytes, and open no file. */
import { type ContentSelectors, decodeDocumentUnits, hostOf, PageRefusedError } from '../../../common/index.js';
import { invertLinkTexts, type LinkTermsTask } from './linkTerms.js';
import { parsedForm } from './readPage.js';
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
  return (bench = Workbench.withRoom(bench));
}

export async function segments(task: SegmentTask): Promise<BuiltSegments> {
  const built: BuiltSegments = { segments: [], problems: [] };
  // Tasks in one thread share its workbench, so nothing may be awaited once building has begun.
  const pages = await parsedPages(task, built.problems);
  for (let next = 0; next < pages.length;) {
    const own = threadBench();
    const builder = new SegmentBuilder(own, built.problems, task.bytes.length);
    for (; next < pages.length && builder.heldBytes < MAX_HELD_BYTES && own.hasRoom; next++) {
      const [label, parsed] = pages[next];
      builder.add(label, decodeDocumentUnits(parsed), task.templates.get(hostOf(label.header.url)) ?? NO_TEMPLATE);
    }
    built.segments.push(builder.finish());
  }
  return built;
}

async function parsedPages(
  { pages, bytes, selectors }: SegmentTask,
  problems: string[],
): Promise<[PageLabel, Uint8Array][]> {
  const parsed: [PageLabel, Uint8Array][] = [];
  let end = 0;
  for (const page of pages) {
    try {
      parsed.push([page, await parsedForm(page.header, bytes.subarray(end, (end = page.end)), selectors)]);
    } catch (error) {
      if (!(error instanceof PageRefusedError)) throw error;
      problems.push(`${page.header.url} was skipped, since ${error.message}.`);
    }
  }
  return parsed;
}

export function linkTerms(task: LinkTermsTask): Uint8Array[] {
  return invertLinkTexts(task, threadBench());
}

import { type Analytics, parseWebUrl, sectionOf, splitIntoParts, textOfBlock, toMarkdown } from '../../common/index.js';
import type { SearchResponse, SearchResult } from '../../ranker/index.js';
import { Archive, type Viewer } from '../cache/Archive.js';
import { storedBlocks } from '../cache/storedBlocks.js';
import type { PageSource, Searcher } from '../config/dependencies.js';
import { badParameter } from '../http/HttpError.js';
import { countSearch } from '../operating/countSearch.js';

/** About 3,000 tokens. */
const PART_LENGTH = 12_000;
/** Ten pages are read for one search, in the server's own thread. */
const MAX_BYTES_SEARCHED = 4 * 2 ** 20;
/** A fragment directive, which browsers ignore, so that an id also opens as a link. */
const PART_MARK = ':~:part=';

export interface FoundSection {
  id: string;
  title: string;
  url: string;
  section?: string;
  snippet: string;
}

export interface FetchedSection {
  id: string;
  title: string;
  url: string;
  text: string;
  metadata: { part: number; parts: number; next?: string };
}

/** What an assistant can do: find sections, and read them as Markdown. An id is a section's URL, with its part. */
export class AssistantTools {
  private readonly archive: Archive;

  constructor(
    private readonly searcher: Searcher,
    private readonly pages: PageSource,
    private readonly analytics?: Analytics,
  ) {
    this.archive = new Archive(searcher, pages);
  }

  async search(
    query: string,
    { links, seesPrivate }: Viewer,
  ): Promise<{ results: FoundSection[]; correction?: string }> {
    const response = await this.searcher.search({ query, seesPrivate, group: false });
    countSearch(this.analytics, response);
    const results = [];
    for (const result of response.results) {
      const { title, section, snippet } = result;
      const url = links.opening(section?.url ?? result.url, response.isManual);
      const id = idOf(url, await this.partWithSnippet(result, response));
      results.push({ id, title: title || url, url, section: section?.heading || undefined, snippet });
    }
    return { results, correction: response.correction };
  }

  async fetch(id: string, viewer: Viewer): Promise<FetchedSection> {
    const [address, partText = '1'] = id.trim().split(PART_MARK);
    const asked = parseWebUrl(address);
    if (!asked) throw badParameter('id', "must be the id of a search result, or a page's whole URL");
    const { page, record } = await this.archive.find(asked.href, viewer);
    const parts = splitIntoParts(sectionOf(await storedBlocks(record), asked.hash.slice(1)), PART_LENGTH);
    const part = Number(partText);
    if (!parts[part - 1]) throw badParameter('id', `names a part that is not among the ${parts.length} of this text`);
    // A route is a part of the page's own address.
    const url = page.url.includes('#') ? page.url : page.url + asked.hash;
    const next = part < parts.length ? idOf(url, part + 1) : undefined;
    const text = toMarkdown(parts[part - 1]);
    return { id, title: page.title || url, url, text, metadata: { part, parts: parts.length, next } };
  }

  /** In a long section, or a page with no anchors, the answer may lie far from the start. */
  private async partWithSnippet(result: SearchResult, { isManual }: SearchResponse): Promise<number> {
    const { url, sequence, section, snippet, highlights, noarchive } = result;
    const record =
      noarchive || highlights.length === 0 ? undefined : await this.pages.read({ url, sequence, isManual });
    if (!record || record.parsedLength < PART_LENGTH || record.parsedLength > MAX_BYTES_SEARCHED) return 1;
    const fragment = section?.url.slice(url.length + 1);
    const texts = splitIntoParts(sectionOf(await storedBlocks(record), fragment), PART_LENGTH).map((part) =>
      part.map(textOfBlock).join(' ').replace(/\s+/g, ' '),
    );
    const [[start, end]] = highlights;
    const [before, after] = [snippet.slice(0, start).split('…').at(-1), snippet.slice(start).split('…')[0]];
    // A snippet may run across the end of a part.
    for (const quote of [before + after, after, snippet.slice(start, end)]) {
      const at = texts.findIndex((text) => text.includes(quote.trim()));
      if (at >= 0) return at + 1;
    }
    return 1;
  }
}

function idOf(url: string, part: number): string {
  return part === 1 ? url : `${url}${url.includes('#') ? '' : '#'}${PART_MARK}${part}`;
}

import { foldWord } from '../../common/index.js';
import type { IndexedPage, Passage } from '../../indexer/index.js';
import type { PageText } from '../retrieval/FetchedPage.js';
import { bestChunk, matchingBoilerplate, snippetWeights } from './bestPassage.js';
import type { Mark, QueryMarker } from './QueryMarker.js';
import { type Quote, quote } from './quote.js';
import { type Sentence, sentencesOf } from './sentences.js';
import { markedChunk } from './markedChunk.js';

/** More than a part of the content can hold. Only boilerplate, which is stored whole, reaches it. */
const MAX_MARKED_WORDS = 20_000;
/** Past a heading or a table of contents, text is looked for in so many chunks. */
const CHUNKS_AHEAD = 6;
/** A word that the heading shows already is worth this much in the snippet. */
const HEADING_WORD_WORTH = 0.4;
/** Under a heading that is what was asked for, the first sentences are the answer. */
const DECAY = { usual: 0.01, named: 0.5 };
/** A line that is shorter, and no sentence, does not say what a page is about. */
const LEAST_OPENING_LENGTH = 40;

export interface Section {
  /** The fragment that leads to it, without the # and not escaped. */
  anchor: string;
  heading: string;
}

export interface Snippet extends Quote {
  section?: Section;
}

/** Sentences of one passage, all of one section. */
interface Excerpt {
  passage: Passage;
  sentences: Sentence[];
}

/** Makes the snippets of one query. */
export class SnippetMaker {
  private readonly weights = new Map<number, number>();

  constructor(readonly marker: QueryMarker) {}

  /** Whole sentences from the section that best covers the query. The description stands in when the content has no match. */
  make(page: IndexedPage, text: PageText | undefined, closestMark?: number): Snippet {
    const { marker } = this;
    const { description } = page;
    const closest = text && closestMark !== undefined ? markedChunk(text, closestMark) : undefined;
    const chunk = closest ?? (text && bestChunk(text, marker.query));
    const found = text && chunk !== undefined ? excerptAt(text, chunk, page) : undefined;
    if (text && found) {
      const { passage, start, end } = text.chunks.placeOf(chunk as number);
      const opened = sectionAt(text.passage(passage), start);
      const snippet = this.quote(found, page, text, opened?.heading);
      // A paragraph of a document may run on to the next page.
      const { focus = start } = snippet;
      const section = focus > start && focus < end ? sectionAt(text.passage(passage), focus) : opened;
      // A page's own summary is better than an opening that says nothing of the query.
      if (chunk !== 0 || closest !== undefined || snippet.highlights.length > 0 || description === '')
        return { ...snippet, section };
    }
    const passage =
      (text && chunk === undefined ? matchingBoilerplate(text, page, marker) : undefined) ??
      (description === '' ? undefined : { text: description, sections: [] });
    const other = passage ? whole(passage) : text && text.length > 0 ? excerptAt(text, 0, page) : undefined;
    return other ? this.quote(other, page, text) : { snippet: '', highlights: [] };
  }

  private quote({ passage, sentences }: Excerpt, { language }: IndexedPage, text?: PageText, heading = ''): Quote {
    const { marker } = this;
    const [from, to] = [sentences.at(0)?.start ?? 0, sentences.at(-1)?.end ?? 0];
    const marks: Mark[] = marker.marks(passage.text.slice(from, to), language, MAX_MARKED_WORDS);
    for (const mark of marks) [mark.start, mark.end] = [mark.start + from, mark.end + from];
    const inHeading = marks.length > 1 ? marker.marks(heading, language).map(({ pattern }) => pattern) : [];
    const weightOf = (pattern: number): number =>
      this.weightOf(pattern, text) * (inHeading.includes(pattern) ? HEADING_WORD_WORTH : 1);
    const isNamed = marks.every(({ pattern }) => inHeading.includes(pattern));
    return quote(passage.text, sentences, marks, weightOf, isNamed ? DECAY.named : DECAY.usual);
  }

  /** That of its words, which is the same on every page. */
  private weightOf(pattern: number, text?: PageText): number {
    let weight = this.weights.get(pattern);
    if (weight !== undefined || !text) return weight ?? 1;
    const { query } = this.marker;
    const [forms, weights] = [this.marker.formsOf(pattern), snippetWeights(query, text)];
    weight =
      query.words.reduce((sum, { word }, at) => sum + (forms.includes(foldWord(word)) ? weights[at] : 0), 0) || 1;
    this.weights.set(pattern, weight);
    return weight;
  }
}

const whole = (passage: Passage): Excerpt => ({ passage, sentences: sentencesOf(passage, 0, passage.text.length) });

function sectionAt({ sections }: Passage, at: number): Section | undefined {
  const [, anchor, heading] = sections.findLast(([offset]) => offset <= at) ?? [];
  return anchor ? { anchor, heading: heading as string } : undefined;
}

/**
 * The text of a chunk without its heading. Where that leaves nothing, or a page opens with a mere label, it is the next
 * text that is no table of contents.
 */
function excerptAt(text: PageText, first: number, { title }: IndexedPage): Excerpt {
  const { chunks } = text;
  let fallback: Excerpt | undefined;
  for (let chunk = first, read = 0; chunk < chunks.count && read < CHUNKS_AHEAD; chunk++) {
    if (fallback?.sentences.length && chunks.isLinkList(chunk)) continue;
    read++;
    const { passage: number, start, end } = chunks.placeOf(chunk);
    const passage = text.passage(number);
    const all = sentencesOf(passage, start, end);
    const isTitle = (sentence: Sentence): boolean =>
      chunk === 0 && passage.text.slice(sentence.start, sentence.end) === title;
    const sentences = all.filter((sentence) => !sentence.isHeading && !isTitle(sentence));
    if (sentences.length === 0) {
      fallback ??= { passage, sentences: [] };
      continue;
    }
    const excerpt = { passage, sentences };
    if (chunks.isLinkList(chunk) && (chunk > first || first === 0)) {
      if (!fallback?.sentences.length) fallback = excerpt;
    } else if (first === 0 && isLabel(excerpt) && chunk + 1 < chunks.count && !chunks.opensSection(chunk + 1))
      fallback = excerpt;
    else return excerpt;
  }
  return fallback as Excerpt;
}

function isLabel({ passage, sentences }: Excerpt): boolean {
  const text = passage.text.slice(sentences[0].start, sentences[sentences.length - 1].end);
  return text.length < LEAST_OPENING_LENGTH && !/\p{Sentence_Terminal}$/u.test(text);
}

import type { PageHead, Passage, StoredText } from '../../indexer/index.js';
import type { Mark, QueryMarker } from './QueryMarker.js';

/** What a word says for its passage: by itself, as typed, in a phrase, beside another, and where a section begins. */
const WORTH = { word: 1, exact: 0.4, phrase: 2, adjacent: 0.8, sectionStart: 0.5, repeat: 0.02, mostRepeats: 20 };
/** A word of the title is about the whole page, so the other words choose the passage. With no others, the opening is best. */
const TITLE_WORD_WORTH = 0.3;
const OPENING_WORTH = 2;
const MAX_MARKED_WORDS = 2000;

/** The passage that best covers the query. OpenSearch gives no positions, so the text itself is read. */
export function bestPassage(
  { content, boilerplate }: StoredText,
  { title, language }: PageHead,
  marker: QueryMarker,
  withBoilerplate: boolean,
): Passage | undefined {
  const marks = content.map(({ text }) => marker.marks(text, language, MAX_MARKED_WORDS));
  const inTitle = new Set(marker.marks(title, language).map(({ pattern }) => pattern));
  const passagesWith = new Map<number, number>();
  for (const each of marks)
    for (const pattern of new Set(each.map((mark) => mark.pattern)))
      passagesWith.set(pattern, (passagesWith.get(pattern) ?? 0) + 1);
  // Boilerplate is shown only when it is what matched.
  if (passagesWith.size === 0)
    return withBoilerplate && boilerplate && marker.marks(boilerplate.text, language, 1).length > 0
      ? boilerplate
      : content[0];

  const weightOf = (pattern: number): number =>
    (inTitle.has(pattern) ? TITLE_WORD_WORTH : 1) *
    Math.log(1 + content.length / (passagesWith.get(pattern) as number));
  const scores = content.map((passage, at) =>
    [...worthsOf(passage, marks[at])].reduce((sum, [pattern, worth]) => sum + worth * weightOf(pattern), 0),
  );
  if ([...passagesWith.keys()].every((pattern) => inTitle.has(pattern))) scores[0] *= OPENING_WORTH;
  return content[scores.reduce((best, score, at) => (score > scores[best] ? at : best), 0)];
}

/** By pattern: the worth of its best mark, and a little for each other. */
function worthsOf({ text, sections }: Passage, marks: Mark[]): Map<number, number> {
  const sectionLines = new Set(sections.map(([offset]) => offset));
  const [best, repeats] = [new Map<number, number>(), new Map<number, number>()];
  let lineStart = 0;
  marks.forEach(({ pattern, start, end, isExact, isPhrase }, at) => {
    const [before, after] = [marks[at - 1], marks[at + 1]] as (Mark | undefined)[];
    const lineBreak = text.slice(before?.start ?? 0, start).lastIndexOf('\n');
    if (lineBreak >= 0) lineStart = (before?.start ?? 0) + lineBreak + 1;
    const touches =
      (before && before.pattern !== pattern && start - before.end <= 1) ||
      (after && after.pattern !== pattern && after.start - end <= 1);
    const worth =
      (isPhrase ? WORTH.phrase : WORTH.word) +
      (isExact ? WORTH.exact : 0) +
      (touches ? WORTH.adjacent : 0) +
      (sectionLines.has(lineStart) ? WORTH.sectionStart : 0);
    best.set(pattern, Math.max(best.get(pattern) ?? 0, worth));
    repeats.set(pattern, Math.min((repeats.get(pattern) ?? -1) + 1, WORTH.mostRepeats));
  });
  return new Map(
    [...best].map(([pattern, worth]) => [pattern, worth + (repeats.get(pattern) as number) * WORTH.repeat]),
  );
}

import { compareText, stemmingLanguage } from '../../../common/index.js';
import { Inverter } from './Inverter.js';
import type { Workbench } from './Workbench.js';
import { ByteReader } from '../../support/bytes.js';
import { BODY } from '../format/fields.js';
import type { NumberColumn } from '../format/IndexFile.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import { TermWriter } from '../format/TermWriter.js';

/** One text counts once more each time the pages that use it triple, up to this many times. */
const MAX_REPEATS = 3;
const MAX_TEXTS = 512;

export type CreditedText = [text: string, repeats: number];

/** The incoming link texts of a run of documents. The columns have a value for each. */
export interface LinkTermsTask {
  /** Records of varints: a count of pages that link to a document, how many of them are feeders, and their link text. */
  texts: Uint8Array;
  /** Where the records of each document end. */
  ends: Uint32Array;
  isFarmed: Uint8Array;
  languages: NumberColumn;
  languageNames: string[];
}

/** Gives a file of their terms and lengths. */
export function invertLinkTexts(task: LinkTermsTask, bench: Workbench): Uint8Array[] {
  const inverter = new Inverter(bench);
  const lengths = new Uint8Array(task.ends.length);
  const latinLanguages = task.languageNames.map(stemmingLanguage);
  const reader = new ByteReader(task.texts);
  task.ends.forEach((end, doc) => {
    inverter.startDocument(latinLanguages[task.languages[doc]]);
    addLinkTexts(inverter, creditedTexts(reader, end, task.isFarmed[doc] === 1));
    lengths[doc] = inverter.endDocument()[BODY];
  });
  const file = new IndexFileWriter();
  file.section('lengths', lengths);
  inverter.writeTerms(new TermWriter(file, lengths.length));
  return file.finish();
}

export function addLinkTexts(inverter: Inverter, texts: readonly CreditedText[]): void {
  inverter.startField(BODY);
  for (const [text, repeats] of texts) for (let repeat = 0; repeat < repeats; repeat++) inverter.addBlock(text, true);
}

/** From the records of one document. All the feeders of a farmed page together have one vote, for their commonest text. */
export function creditedTexts(reader: ByteReader, end: number, isFarmed: boolean): CreditedText[] {
  const earned = new Map<string, number>();
  const fed = new Map<string, number>();
  while (reader.at < end) {
    const votes = reader.varint();
    const feederVotes = reader.varint();
    const doubted = isFarmed ? feederVotes : 0;
    for (const text of reader.text().split('\n')) {
      addVotes(earned, text, votes - doubted);
      addVotes(fed, text, doubted);
    }
  }
  for (const [text] of mostVoted(fed, 1)) addVotes(earned, text, 1);
  return mostVoted(earned, MAX_TEXTS).map(([text, votes]) => [text, repeatsFor(votes)]);
}

function repeatsFor(votes: number): number {
  let repeats = 1;
  while (repeats < MAX_REPEATS && 3 ** repeats <= votes) repeats++;
  return repeats;
}

type Tally = [text: string, votes: number];

function addVotes(tallies: Map<string, number>, text: string, votes: number): void {
  if (votes > 0) tallies.set(text, (tallies.get(text) ?? 0) + votes);
}

function mostVoted(tallies: Map<string, number>, count: number): Tally[] {
  return [...tallies].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])).slice(0, count);
}

import { compareText, type Lexicon, stemmingLanguage } from '../../common/index.js';
import { Inverter } from '../building/Inverter.js';
import { ByteReader } from '../format/bytes.js';
import { BODY, FIELD_COUNT } from '../format/fields.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import { TermWriter } from '../format/TermWriter.js';

/** One text counts once more each time the pages that use it triple, up to this many times. */
const MAX_REPEATS = 3;
const MAX_TEXTS = 512;

/** All that the link file of one segment is made from. The columns have a value for each document. */
export interface LinkFileTask {
  /** Records of varints: a document, a count of pages that link to it, how many of them are feeders, and their link text. */
  texts: Uint8Array;
  ranks: Float32Array;
  standings: Float32Array;
  isFarmed: Uint8Array;
  incoming: Uint32Array;
  folds: Uint32Array;
  languages: Uint32Array;
  languageNames: string[];
}

export function buildLinkFile(task: LinkFileTask, lexicon: Lexicon): Uint8Array[] {
  const docCount = task.ranks.length;
  const inverter = new Inverter(lexicon);
  const lengths = new Uint8Array(docCount * FIELD_COUNT);
  const latinLanguages = task.languageNames.map(stemmingLanguage);
  const records = new RecordsByDocument(task.texts, docCount);
  for (let doc = 0; doc < docCount; doc++) {
    inverter.startDocument(latinLanguages[task.languages[doc]]);
    inverter.startField(BODY);
    for (const [text, votes] of records.creditedTexts(doc, task.isFarmed[doc] === 1)) {
      for (let repeat = 0; repeat < MAX_REPEATS && 3 ** repeat <= votes; repeat++) {
        inverter.addName(text);
        inverter.endBlock();
      }
    }
    lengths.set(inverter.endDocument(), doc * FIELD_COUNT);
  }
  const file = new IndexFileWriter();
  file.section('ranks', task.ranks);
  file.section('standings', task.standings);
  file.section('incoming', task.incoming);
  file.section('folds', task.folds);
  file.section('lengths', lengths);
  inverter.writeTerms(new TermWriter(file, lengths));
  return file.finish();
}

/** Chains the records of each document, so that only one document's texts are strings at a time. */
class RecordsByDocument {
  private readonly reader: ByteReader;
  private readonly lastRecords: Int32Array;
  private readonly offsets: number[] = [];
  private readonly earlierRecords: number[] = [];

  constructor(texts: Uint8Array, docCount: number) {
    const reader = (this.reader = new ByteReader(texts));
    this.lastRecords = new Int32Array(docCount).fill(-1);
    while (reader.hasMore) {
      const doc = reader.varint();
      this.earlierRecords.push(this.lastRecords[doc]);
      this.lastRecords[doc] = this.offsets.push(reader.at) - 1;
      reader.varint();
      reader.varint();
      reader.skipText();
    }
  }

  /** All the feeders of a farmed page together have one vote, for their commonest text. */
  creditedTexts(doc: number, isFarmed: boolean): Tally[] {
    const earned = new Map<string, number>();
    const fed = new Map<string, number>();
    for (let record = this.lastRecords[doc]; record >= 0; record = this.earlierRecords[record]) {
      this.reader.at = this.offsets[record];
      const votes = this.reader.varint();
      const feederVotes = this.reader.varint();
      const doubted = isFarmed ? feederVotes : 0;
      for (const text of this.reader.text().split('\n')) {
        addVotes(earned, text, votes - doubted);
        addVotes(fed, text, doubted);
      }
    }
    for (const [text] of mostVoted(fed, 1)) addVotes(earned, text, 1);
    return mostVoted(earned, MAX_TEXTS);
  }
}

type Tally = [text: string, votes: number];

function addVotes(tallies: Map<string, number>, text: string, votes: number): void {
  if (votes > 0) tallies.set(text, (tallies.get(text) ?? 0) + votes);
}

function mostVoted(tallies: Map<string, number>, count: number): Tally[] {
  return [...tallies].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])).slice(0, count);
}

import { stemmingLanguage } from '../../../common/index.js';
import { Inverter } from './Inverter.js';
import type { Workbench } from './Workbench.js';
import { type CreditedText, creditedTexts } from '../../signals/links/linkText.js';
import { ByteReader } from '../../support/bytes.js';
import { BODY } from '../format/fields.js';
import type { NumberColumn } from '../format/IndexFile.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';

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
  inverter.writeTerms(file);
  return file.finish();
}

export function addLinkTexts(inverter: Inverter, texts: readonly CreditedText[]): void {
  inverter.startField(BODY);
  for (const [text, repeats] of texts) for (let repeat = 0; repeat < repeats; repeat++) inverter.addBlock(text, true);
}

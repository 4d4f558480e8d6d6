import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  cosine,
  DEFAULT_MODEL,
  extractPage,
  MANUAL_FOLDER,
  passagesOf,
  pinModel,
  prepareModel,
  quantise,
  SentenceModel,
} from '../../../../common/index.js';
import { figure, printRow } from '../harness/figures.js';
import type { Workspace } from '../harness/Workspace.js';
import { type Peer, timed } from './timing.js';

const ORIGINAL = 'sentence-transformers/all-MiniLM-L6-v2';
const PASSAGES = 150;
const OTHER_LANGUAGES = [
  'Die Gebühren für die Fahrradversicherung werden jährlich im Voraus abgebucht.',
  'L’école ferme à midi le mercredi, et la cantine n’ouvre pas.',
  'Библиотека открыта с девяти утра до восьми вечера.',
  '图书馆每天上午九点开门，周日休息。',
  'تفتح المكتبة أبوابها في التاسعة صباحا.',
];

/** On passages of Dowser's own manual, texts in five other languages, and one past the model's length. */
export async function compareModel(workspace: Workspace, peer: Peer): Promise<void> {
  const passages = readdirSync(MANUAL_FOLDER)
    .filter((name) => name.endsWith('.html'))
    .map((name) =>
      extractPage(readFileSync(join(MANUAL_FOLDER, name)), { url: 'http://manual.test/', encoding: 'UTF-8' }),
    )
    .flatMap((document) => passagesOf(document, document.blocks).map(({ text }) => text))
    .slice(0, PASSAGES);
  const texts = [...passages, ...OTHER_LANGUAGES, passages.slice(0, 10).join('\n')];
  writeFileSync(workspace.path('texts.json'), JSON.stringify(texts));
  const theirs = await peer<{ seconds: number; vectors: number[][] }>('embed', ORIGINAL, workspace.path('texts.json'));

  const pin = await pinModel(DEFAULT_MODEL);
  const model = await SentenceModel.load(pin, await prepareModel(pin));
  for (const text of texts.slice(0, 4)) await model.embed(text, 'passage');
  const [seconds, vectors] = await timed(async () => {
    const made = [];
    for (const text of texts) made.push(quantise(await model.embed(text, 'passage')));
    return made;
  });
  const cosines = vectors.map((vector, at) => cosine(Float32Array.from(theirs.vectors[at]), vector));
  const rates = [seconds, theirs.seconds].map((each) => texts.length / each);
  printRow(
    'Passages a second of processor time',
    rates[0],
    `sentence-transformers: ${figure(rates[1])}`,
    rates[0] / rates[1],
  );
  printRow('Least cosine with its vectors: passages', Math.min(...cosines.slice(0, passages.length)), '', '');
  printRow('The same: long and non-English texts', Math.min(...cosines.slice(passages.length)), '', '');
}

// Makes the stored form of each PDF that is named, as a parser thread does.
import { readFileSync } from 'node:fs';
import { encodeDocument, type Extractor, EXTRACTORS } from '../../../../common/index.js';

const extractor = EXTRACTORS.forPage({ type: 'pdf' }) as Extractor;
for (const path of process.argv.slice(2))
  encodeDocument(await extractor.extract(readFileSync(path), { url: 'http://manuals.test/', encoding: 'UTF-8' }));

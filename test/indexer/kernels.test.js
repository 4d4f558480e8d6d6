import { expect } from 'chai';
import {
  exactTerm,
  foldWord,
  Lexicon,
  looseTerms,
  MemoryFileSystem,
  namedSymbol,
  SymbolFinder,
  Tokenizer,
  writeSyncedFile,
} from '#dist/common/index.js';
import { Inverter } from '#dist/indexer/embedded/building/Inverter.js';
import { LinkCollector } from '#dist/indexer/embedded/building/LinkCollector.js';
import { Workbench } from '#dist/indexer/embedded/building/Workbench.js';
import {
  BLOCK_GAP,
  BODY,
  Field,
  MAX_NAME_WORDS,
  nameTerm,
  POSITION_BITS,
} from '#dist/indexer/embedded/format/fields.js';
import { IndexFile } from '#dist/indexer/embedded/format/IndexFile.js';
import { IndexFileWriter } from '#dist/indexer/embedded/format/IndexFileWriter.js';
import { LinkChunk } from '#dist/indexer/embedded/format/linkChunk.js';
import { TermScanner } from '#dist/indexer/embedded/format/TermScanner.js';
import { mergeTerms } from '#dist/indexer/embedded/merging/mergeTerms.js';
import { StreamedFile } from '#dist/indexer/embedded/merging/StreamedFile.js';
import { ByteWriter } from '#dist/indexer/support/bytes.js';
import { Pacer } from '#dist/indexer/support/Pacer.js';
import { PostingWriter } from '../support/PostingWriter.js';
import { randomNumbers } from '../support/searching.js';

const FRAGMENTS = [
  ...'run running Runs went the URLs HTTPServer x Y s a_b _ 3 10 C é Été straße Книги 日 本 語 ｱ ３ 😀 𝒜 ﬁ ㅤ operator'.split(
    ' ',
  ),
  ...['\u0301', '\u00ad', '\ud800', 'aB1cD2eF3gH', 'abcdefghijklmnopqrstuvwxyz'.repeat(3)],
  ...'. . + ++ # ＋ ． -> ?. ** :: = - ( ) ` [ , ¶'.split(' '),
  ...Array(30).fill(' '),
];
const BOILERPLATE = -1;
const SPANS = [Field.title, Field.url, Field.headings, BODY, BOILERPLATE];

function generator(seed) {
  const random = randomNumbers(seed);
  const below = (count) => Math.floor(random() * count);
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const text = (most = 12) => some(most, () => FRAGMENTS[below(FRAGMENTS.length)]).join('');
  const blockIn = (span) => ({
    text: below(40) === 0 ? 'run the run '.repeat(80) : text(span === BODY ? 60 : 12),
    isName: span !== BOILERPLATE && below(3) === 0,
  });
  const document = () => ({
    language: below(4) === 0 ? 'fr' : 'en',
    spans: SPANS.map((span) => [span, some(2, () => blockIn(span))]),
  });
  return { below, some, text, documents: (count) => Array.from({ length: count }, document) };
}

/** The places of each term of a document, by the classes that analyse queries and snippets. */
function plainPlaces({ language, spans }, lexicon) {
  const [places, stems] = [new Map(), new Map()];
  for (const [span, blocks] of spans) {
    const mark = span === BOILERPLATE ? '~' : '';
    const add = (term, at) => places.set(mark + term, [...(places.get(mark + term) ?? []), at]);
    let place = (mark ? BODY : span) << POSITION_BITS;
    for (const { text, isName } of blocks) {
      const [token, finder, forms, first] = [new Tokenizer(text), new SymbolFinder(), [], place];
      finder.reset(token.units, 0, text.length, isName);
      const addSymbols = (from, to) => {
        const found = span === Field.url ? [] : finder.between(from, to);
        const symbols = new Set(
          found.flatMap((each) => (each.isNamed ? [each.text, namedSymbol(each.text)] : each.text)),
        );
        for (const symbol of symbols) add(exactTerm(symbol), place);
        return symbols.size > 0;
      };
      let gap = 0;
      for (; token.next(); place++, gap = token.end) {
        const form = foldWord(token.surface());
        if (token.continuesRun) add(exactTerm(forms.at(-1) + form), place - 1);
        for (const term of lexicon.termsOf(lexicon.word(token, language))) add(lexicon.terms.textOf(term), place);
        if (token.start - gap > 1) addSymbols(gap, token.start);
        const loose = looseTerms(form, language);
        if (loose.length === 1 && loose[0] !== exactTerm(form)) stems.set(mark + exactTerm(form), mark + loose[0]);
        forms.push(form);
      }
      const name = isName && forms.length <= MAX_NAME_WORDS + 1 && nameTerm(forms);
      if (name) add(name, first);
      if (addSymbols(gap, text.length)) place++;
      place += BLOCK_GAP;
    }
  }
  return [...places].map(([term, own]) => [term, own, String(places.get(stems.get(term))) === String(own)]);
}

function plainTerms(documents) {
  const [writers, lexicon] = [new Map(), new Lexicon()];
  documents.forEach((document, doc) => {
    for (const [term, places, isShared] of plainPlaces(document, lexicon)) {
      if (!writers.has(term)) writers.set(term, new PostingWriter(documents.length));
      writers.get(term).add(doc, places, places.length, isShared);
    }
  });
  return [...writers.keys()].sort().map((term) => {
    const bytes = new ByteWriter();
    const postingBytes = writers.get(term).flush(bytes);
    return `${term} ${writers.get(term).docs.length} ${postingBytes} ${bytes.take()}`;
  });
}

function termsIn(file) {
  const terms = [];
  for (const scanner = new TermScanner(file); scanner.next();) {
    const { docCount, offset, postingBytes, positionBytes } = scanner;
    terms.push(`${scanner.term()} ${docCount} ${postingBytes} ${file.read(offset, postingBytes + positionBytes)}`);
  }
  return terms;
}

async function opened(write) {
  const fileSystem = new MemoryFileSystem();
  await write(fileSystem, '/file');
  return IndexFile.open(fileSystem, '/file');
}

function written(inverter) {
  const file = new IndexFileWriter();
  inverter.writeTerms(file);
  return opened((fileSystem, path) => writeSyncedFile(fileSystem, path, file.finish()));
}

function inverted(documents, bench) {
  const inverter = new Inverter(bench);
  for (const { language, spans } of documents) {
    inverter.startDocument(language);
    for (const [span, blocks] of spans) {
      if (span === BOILERPLATE) inverter.startBoilerplate();
      else inverter.startField(span);
      for (const { text, isName } of blocks) inverter.addBlock(text, isName);
    }
    inverter.endDocument();
  }
  return written(inverter);
}

describe("the indexer's kernels", () => {
  it('make the terms and postings that the plain analyser and writer make', async () => {
    const bench = new Workbench();
    for (const [seed, count] of [0, 1, 33, 70, 300].entries()) {
      const documents = generator(seed + 1).documents(count);
      expect(termsIn(await inverted(documents, bench))).to.deep.equal(plainTerms(documents));
    }
  });

  it('sort terms that share long beginnings, or differ only in NULs', async () => {
    const terms = Array.from(
      { length: 90 },
      (_, at) => `@${'a'.repeat(3000)}${['\0', 'b', '\uffff'][at % 3].repeat(at)}`,
    );
    const inverter = new Inverter(new Workbench());
    inverter.startDocument('en');
    inverter.startBoilerplate();
    for (const term of terms.toReversed()) inverter.addLiteral(term);
    inverter.endDocument();
    expect(termsIn(await written(inverter)).map((line) => line.split(' ')[0])).to.deep.equal(terms.toSorted());
  });

  for (const hasBase of [false, true]) {
    it(`merge files as if the live documents were one${hasBase ? ', with those of the first between the others' : ''}`, async () => {
      const [{ below, documents }, bench] = [generator(7), new Workbench()];
      const live = documents(200);
      const owners = live.map((_, doc) => (hasBase && below(3) > 0 ? 0 : 1 + Math.floor(doc / 70)));
      const files = [];
      for (let file = 0; file <= 3; file++) {
        const own = [...live.keys()].filter((doc) => owners[doc] === file);
        const newDocs = Int32Array.from(own.flatMap((doc) => (file !== 2 && below(5) === 0 ? [-1, doc] : doc)));
        const contents = Array.from(newDocs, (doc) => live[doc] ?? documents(1)[0]);
        files.push({ file: await inverted(contents, bench), newDocs });
      }
      const merged = await opened(async (fileSystem, path) => {
        const target = new StreamedFile(await fileSystem.openForAppending(path), new Pacer());
        await target.write(() => mergeTerms(files.slice(1), target, live.length, hasBase ? files[0] : undefined));
      });
      expect(termsIn(merged)).to.deep.equal(plainTerms(live));
    });
  }

  it('encode pieces of a page as UTF-8', () => {
    const [{ some, text }, bench] = [generator(8), new Workbench()];
    for (let round = 0; round < 100; round++) {
      const lines = some(5, () => text(40).toWellFormed());
      let end = -1;
      const pieces = lines.map(({ length }) => ({ start: ++end, end: (end += length), endsLine: true }));
      bench.loadPage(lines.join('\n'));
      expect(Buffer.from(bench.encode([{ pieces }])).toString()).to.equal(lines.map((line) => `${line}\n`).join(''));
    }
  });

  it('number each distinct link once', () => {
    const { below, some } = generator(9);
    const pages = Array.from({ length: 300 }, () => some(30, () => `${'é'.repeat(below(40))}${below(60)}`));
    const [collector, bytes, read] = [new LinkCollector(), new ByteWriter(), []];
    for (const texts of pages) collector.add(Buffer.from(texts.map((text) => `http://a.test/\t${text}\t`).join('')));
    collector.chunk.writeTo(bytes);
    const chunk = new LinkChunk(bytes.take(), 0);
    chunk.forEachDocument((_, { values, length }) =>
      read.push(Array.from(values.slice(0, length), (link) => Buffer.from(chunk.text(link)).toString())),
    );
    expect(read).to.deep.equal(pages);
    expect(chunk.targets).to.have.length(new Set(pages.flat()).size);
  });
});

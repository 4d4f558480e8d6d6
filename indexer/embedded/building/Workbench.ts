import {
  characterKind,
  exactTerm,
  foldAccents,
  foldCase,
  isSymbol,
  looseTerms,
  namedSymbol,
  SymbolFinder,
  textOfUnits,
  wordParts,
} from '../../../common/index.js';
import { SKETCH_BYTES } from '../../signals/sketch.js';
import type { TermFunctions } from '../format/TermWriter.js';
import { type List, ListKernel } from '../kernels/ListKernel.js';
import type { Piece } from './PartCutter.js';

/** Past this many words a workbench is replaced, which bounds its memory. */
const ROOMY_SIZE = 550_000;
/** A task may go on up to this many, which is just before the kernel's tables double. */
const FULL_SIZE = 680_000;
/** As in parts.as/tokens.ts. */
const SYMBOL_KIND = 8;

/** Of inverting.as.ts. Places in a text are addresses, and so are words. */
interface InvertingFunctions extends TermFunctions {
  page: List;
  text: List;
  passage: List;
  foldings: List;
  reply: List;
  tokens: List;
  sketch: List;
  spanStarts: List;
  clearTokens(): void;
  setLanguage(number: number): void;
  startDocument(mostWords: number): void;
  addText(start: number, end: number, firstSpot: number, spotLimit: number, flags: number): number;
  addLiteral(start: number, end: number, spot: number): void;
  isCutShort(): number;
  sortOccurrences(bodyField: number): void;
  addToPassage(start: number, end: number, endsLine: number): void;
  wordCount(): number;
  hasParts(word: number): number;
  termCount(word: number): number;
  termStart(word: number, number: number): number;
  termEnd(word: number, number: number): number;
}

/**
 * What a thread keeps from one task to the next: a kernel with the words that it has met. The kernel asks here for
 * what takes Unicode's tables or a stemmer, once for each character or word.
 */
export class Workbench {
  readonly kernel = new ListKernel<InvertingFunctions>('inverting', {
    classify: (codePoint: number) =>
      characterKind(codePoint) | (isSymbol(String.fromCodePoint(codePoint)) ? SYMBOL_KIND : 0),
    fold: (start: number, end: number) => this.fold(this.textAt(start, end)),
    stem: (start: number, end: number) => this.reply(looseTerms(this.textAt(start, end), this.language)),
    findSymbols: (from: number, to: number) => this.findSymbols(from, to),
  });
  /** The address of the text of the page that was loaded last. */
  pageStart = 0;
  private readonly lists = {
    page: this.kernel.functions.page.value,
    text: this.kernel.functions.text.value,
    reply: this.kernel.functions.reply.value,
    passage: this.kernel.functions.passage.value,
  };
  private readonly languages: string[] = [];
  private language = '';
  private readonly symbols = new SymbolFinder();
  private readonly current = { start: 0, end: 0, isName: false };

  /** The same one, unless it has too many words to begin a task with. */
  static withRoom(bench?: Workbench): Workbench {
    return bench && bench.kernel.functions.wordCount() <= ROOMY_SIZE ? bench : new Workbench();
  }

  /** A task that is under way may go on until this is false. */
  get hasRoom(): boolean {
    return this.kernel.functions.wordCount() <= FULL_SIZE;
  }

  /** Whose stemmer takes the Latin words from now on. */
  setLanguage(language: string): void {
    if (!this.languages.includes(language)) this.languages.push(language);
    this.language = language;
    this.kernel.functions.setLanguage(this.languages.indexOf(language));
  }

  loadPage(text: string): void {
    this.pageStart = this.kernel.fillWithText(this.lists.page, text);
  }

  /** Gives its address, which holds until the next. */
  loadText(text: string): number {
    return this.kernel.fillWithText(this.lists.text, text);
  }

  /** Records the tokens of a loaded text, and gives the spot after them. */
  record(start: number, end: number, isName: boolean, firstSpot: number, spotLimit: number, flags: number): number {
    const { current } = this;
    current.start = start;
    current.end = end;
    current.isName = isName;
    return this.kernel.functions.addText(start, end, firstSpot, spotLimit, flags);
  }

  /** Of the last document. */
  sketch(): Uint8Array {
    const least = this.kernel.numbersOf(this.kernel.functions.sketch.value);
    const bytes = new Uint8Array(SKETCH_BYTES);
    for (let bin = 0; bin < SKETCH_BYTES; bin++) if (least[bin] >= 0) bytes[bin] = 1 + ((least[bin] + 1) % 255);
    return bytes;
  }

  /** Pieces of the loaded page as UTF-8, which lasts until the workbench is used again. */
  encode(runs: readonly { pieces: Piece[] }[]): Uint8Array {
    const { kernel, pageStart } = this;
    kernel.resize(this.lists.passage, 0);
    for (const { pieces } of runs) {
      for (const { start, end, endsLine } of pieces)
        kernel.functions.addToPassage(pageStart + start * 2, pageStart + end * 2, endsLine ? 1 : 0);
    }
    return kernel.bytesOf(this.lists.passage);
  }

  /** Its form is first. */
  termsOf(word: number): string[] {
    const { functions } = this.kernel;
    const terms: string[] = [];
    for (let number = 0; number < functions.termCount(word); number++)
      terms.push(this.textAt(functions.termStart(word, number), functions.termEnd(word, number)));
    return terms;
  }

  /** Whether it is an identifier that is made of words. */
  hasParts(word: number): boolean {
    return this.kernel.functions.hasParts(word) !== 0;
  }

  private textAt(start: number, end: number): string {
    return textOfUnits(this.kernel.units, start >>> 1, end >>> 1);
  }

  private fold(surface: string): number {
    const folded = foldCase(surface);
    const form = foldAccents(folded);
    const parts = wordParts(surface);
    const foldings = folded === form ? [form] : [form, folded];
    for (const part of parts) foldings.push(foldCase(part));
    this.kernel.fillWithSpellings(this.kernel.functions.foldings.value, foldings);
    return parts.length;
  }

  private findSymbols(from: number, to: number): void {
    const { start, end, isName } = this.current;
    this.symbols.reset(this.kernel.units, start >>> 1, end >>> 1, isName);
    const terms = new Set<string>();
    for (const { text, isNamed } of this.symbols.between(from >>> 1, to >>> 1)) {
      terms.add(exactTerm(text));
      if (isNamed) terms.add(exactTerm(namedSymbol(text)));
    }
    this.reply([...terms]);
  }

  private reply(terms: readonly string[]): void {
    this.kernel.fillWithSpellings(this.lists.reply, terms);
  }
}

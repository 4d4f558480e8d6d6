import {
  exactTerm,
  InitialFilter,
  isSymbol,
  Lexicon,
  looseTerms,
  stemmingLanguage,
  symbolPlaces,
  Tokenizer,
} from '../../common/index.js';
import { wordsOf } from '../query/parseQuery.js';
import type { IndexQuery, Match } from '../retrieval/SearchIndex.js';
import { StopWordMarks } from './StopWordMarks.js';

export type Range = [start: number, end: number];

/** A place where a text has something that the query asks for. */
export interface Mark {
  start: number;
  end: number;
  /** Marks of one word or phrase of the query share a number. */
  pattern: number;
  /** It is spelled as it was typed, but for case and accents. */
  isExact: boolean;
  /** It is a phrase of several words. */
  isPhrase: boolean;
}

interface Step {
  word: string;
  form: string;
  takes: 'form' | 'stem' | 'prefix';
}

interface Pattern {
  steps: Step[];
  /** A step may be met by the same token as the one before, as the parts of an identifier are. */
  sharesTokens: boolean;
}

const REMEMBERED_WORDS = 120_000;

const tokenizer = new Tokenizer();
const lexicon = new Lexicon(REMEMBERED_WORDS);

/** Rises each time that the lexicon starts afresh, and its numbers change. */
let lexiconAge = 0;

/** Finds what a query matches in any text, with the analyzer that built the index. */
export class QueryMarker {
  private readonly patterns: Pattern[];
  private readonly symbols: string[];
  private readonly stopWords: StopWordMarks;
  private readonly matchers = new Map<string, StepMatcher>();

  constructor(readonly query: IndexQuery) {
    const { match, optional } = query;
    this.symbols = [...new Set([match, ...optional.map((part) => part.match)].flatMap(symbolsOf))];
    const patterns = [match, ...optional.map((part) => part.match)].flatMap(patternsOf);
    this.patterns = [...new Map(patterns.map((pattern) => [JSON.stringify(pattern), pattern])).values()];
    this.stopWords = new StopWordMarks(
      query,
      this.patterns.map((_, pattern) => this.formsOf(pattern).join(' ')),
    );
  }

  /** The words of a pattern, as `foldWord` gives them. */
  formsOf(pattern: number): string[] {
    return this.patterns.at(pattern)?.steps.map(({ form }) => form) ?? [this.symbols[pattern - this.patterns.length]];
  }

  /** In order of their starts. They may overlap. It reads no further once `mostWords` have met the query. */
  marks(text: string, language: string, mostWords = Infinity): Mark[] {
    if (lexicon.makeRoom()) lexiconAge++;
    const latinLanguage = stemmingLanguage(language);
    let steps = this.matchers.get(latinLanguage);
    if (steps?.lexiconAge !== lexiconAge)
      this.matchers.set(latinLanguage, (steps = new StepMatcher(this.patterns, latinLanguage)));
    const tokens: Token[] = [];
    let position = 0;
    let lineEnd = -1;
    for (tokenizer.reset(text); tokens.length < mostWords && tokenizer.next(); position++) {
      const { start, end } = tokenizer;
      if (start > lineEnd) {
        position++;
        lineEnd = text.indexOf('\n', start) >>> 0;
      }
      const met = steps.metBy(tokenizer);
      if (met) tokens.push({ start, end, position, met });
    }
    const marks: Mark[] = [];
    tokens.forEach((token, at) => {
      for (const pattern of token.met.begins) {
        const last = lastToken(this.patterns[pattern], tokens, at);
        if (!last) continue;
        const { steps: wanted, sharesTokens } = this.patterns[pattern];
        const isExact = token.met.term === exactTerm(wanted[0].form);
        marks.push({
          start: token.start,
          end: last.end,
          pattern,
          isExact,
          isPhrase: wanted.length > 1 && !sharesTokens,
        });
      }
    });
    return this.withSymbols(this.stopWords.drop(marks), text);
  }

  /** A symbol is no token, so it is looked for in the text itself. */
  private withSymbols(marks: Mark[], text: string): Mark[] {
    if (this.symbols.length === 0) return marks;
    this.symbols.forEach((symbol, at) => {
      const pattern = this.patterns.length + at;
      for (const start of symbolPlaces(text, symbol))
        marks.push({ start, end: start + symbol.length, pattern, isExact: true, isPhrase: false });
    });
    return marks.sort((a, b) => a.start - b.start);
  }
}

function symbolsOf(match: Match): string[] {
  if (match.kind === 'word') return isSymbol(match.word) ? [match.word] : [];
  return match.kind === 'all' || match.kind === 'any' ? match.of.flatMap(symbolsOf) : [];
}

/** Joins the marks that overlap or touch. */
export function rangesOf(marks: readonly Mark[]): Range[] {
  const ranges: Range[] = [];
  for (const { start, end } of marks) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}

interface MetSteps {
  term: string;
  steps: Set<Step>;
  /** The patterns whose first step is among them. */
  begins: number[];
}

interface Token {
  start: number;
  end: number;
  position: number;
  met: MetSteps;
}

/** Tells which steps a word meets, working it out once for each distinct word. */
class StepMatcher {
  readonly lexiconAge = lexiconAge;
  /** By the lexicon's numbers. */
  private readonly byTerm = new Map<number, Step[]>();
  private readonly prefixes: Step[] = [];
  private readonly filter?: InitialFilter;
  private readonly byWord = new Map<number, MetSteps | null>();

  constructor(
    private readonly patterns: Pattern[],
    private readonly latinLanguage: string,
  ) {
    const terms: string[] = [];
    for (const step of patterns.flatMap(({ steps }) => steps)) {
      if (step.takes === 'prefix') this.prefixes.push(step);
      for (const term of step.takes === 'stem' ? looseTerms(step.word, latinLanguage) : [exactTerm(step.form)]) {
        const number = lexicon.formOf(lexicon.literal(term));
        if (!this.byTerm.get(number)?.push(step)) this.byTerm.set(number, [step]);
        terms.push(term);
      }
    }
    if (latinLanguage === 'en') this.filter = new InitialFilter(terms);
  }

  metBy(token: Tokenizer): MetSteps | null {
    if (this.filter?.rulesOut(token)) return null;
    const word = lexicon.word(token, this.latinLanguage);
    if (this.prefixes.length === 0 && !this.hasWantedTerm(word)) return null;
    let met = this.byWord.get(word);
    if (met === undefined) this.byWord.set(word, (met = this.match(word)));
    return met;
  }

  private hasWantedTerm(word: number): boolean {
    const { wordStarts, wordTerms } = lexicon;
    for (let at = wordStarts.values[word]; at < wordStarts.values[word + 1]; at++)
      if (this.byTerm.has(wordTerms.values[at])) return true;
    return false;
  }

  private match(word: number): MetSteps | null {
    const term = lexicon.exactTermOf(word);
    const found = this.prefixes.filter(({ form }) => term.startsWith(exactTerm(form)));
    for (const each of lexicon.termsOf(word)) found.push(...(this.byTerm.get(each) ?? []));
    if (found.length === 0) return null;
    const steps = new Set(found);
    return { term, steps, begins: this.patterns.flatMap((pattern, at) => (steps.has(pattern.steps[0]) ? [at] : [])) };
  }
}

function lastToken({ steps, sharesTokens }: Pattern, tokens: Token[], first: number): Token | undefined {
  let at = first;
  for (let step = 1; step < steps.length; step++) {
    if (sharesTokens && tokens[at].met.steps.has(steps[step])) continue;
    const next = tokens.at(at + 1);
    if (next?.position !== tokens[at].position + 1 || !next.met.steps.has(steps[step])) return undefined;
    at++;
  }
  return tokens[at];
}

function patternsOf(match: Match): Pattern[] {
  const stemSteps = (text: string): Step[] =>
    wordsOf(text).map(({ text: word, form }) => ({ word, form, takes: 'stem' }));
  switch (match.kind) {
    case 'word':
      // A pair of unspaced characters is two tokens.
      return [{ steps: stemSteps(match.word), sharesTokens: false }].filter(({ steps }) => steps.length > 0);
    case 'prefix':
      return [{ steps: [{ word: match.form, form: match.form, takes: 'prefix' }], sharesTokens: false }];
    case 'phrase':
      return [{ steps: match.forms.map((form) => ({ word: form, form, takes: 'form' })), sharesTokens: false }];
    case 'sequence':
      return [{ steps: match.words.flatMap(stemSteps), sharesTokens: true }].filter(({ steps }) => steps.length > 0);
    case 'all':
    case 'any':
      return match.of.flatMap(patternsOf);
    default:
      return [];
  }
}

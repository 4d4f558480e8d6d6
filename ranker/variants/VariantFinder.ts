import QuickLRU from 'quick-lru';
import { foldCase, foldWord, isEnglish, looseTerms } from '../../common/index.js';
import { type SearchContext, selection } from '../context/SearchContext.js';
import { itemMatch, pairsOf, partialMatch, unitsOf } from '../query/itemMatches.js';
import { type Item, type Variant, wordsOf } from '../query/parseQuery.js';
import type { Match, ScoredWord } from '../retrieval/SearchIndex.js';
import { idf } from '../scoring/FieldModel.js';
import { WEIGHTS } from '../scoring/weights.js';
import { compounds, joins, splits } from './boundaries.js';
import { attachedParticles, koreanParticles } from './clitics.js';
import { completions, inflections } from './endings.js';
import { regroupings } from './numbers.js';
import { regionalSpellings, spelledOutLetters } from './regional.js';
import { arabicLetters, hanScripts, kana, otherDigits, serbianScripts } from './scripts.js';
import type { Rule, Spelling } from './Spelling.js';
import { thoseFound, Vocabulary } from './Vocabulary.js';

/** A new kind of variant is a `Rule` and an entry here. Of two that propose the same, the first counts. */
const WORD_RULES: Rule[] = [
  regionalSpellings,
  spelledOutLetters,
  serbianScripts,
  arabicLetters,
  otherDigits,
  attachedParticles,
  splits,
  compounds,
  inflections,
  completions,
];
const UNSPACED_RULES: Rule[] = [hanScripts, kana, koreanParticles];

const MAX_VARIANTS = 16;
const REMEMBERED = 10_000;
const OVER_CHANCE = 3;

export interface Finding {
  variants: (Variant & Pick<Spelling, 'text' | 'isSplit'>)[];
  /** Some page has it as it was typed. */
  isKnown: boolean;
  isAcronym?: boolean;
}

const memories = new WeakMap<object, QuickLRU<string, Finding>>();

/** Finds what the index has in place of a word, or of a few in a row. It remembers that for as long as the index stays. */
export class VariantFinder {
  private readonly vocabulary: Vocabulary;
  private readonly memory: QuickLRU<string, Finding>;

  constructor(private readonly context: SearchContext) {
    const { index, access } = context;
    this.vocabulary = new Vocabulary(index, access.seesPrivate);
    this.memory = memories.get(index.generation) ?? new QuickLRU({ maxSize: REMEMBERED });
    memories.set(index.generation, this.memory);
  }

  ofWord(text: string, isUnspaced: boolean): Finding | Promise<Finding> {
    return this.remembered(`word ${text}`, async () => {
      const { vocabulary } = this;
      const pages = await vocabulary.pages(isUnspaced ? matchOf(text) : { kind: 'word', word: text });
      const word = { text, lower: foldCase(text), form: foldWord(text), pages };
      const proposed = await Promise.all(
        (isUnspaced ? UNSPACED_RULES : WORD_RULES).map(async (rule) => rule(word, vocabulary)),
      );
      const isAcronym = looksLikeAcronym(text) && (await vocabulary.pagesWithForm(text)) > 0;
      return { ...(await this.confirm(text, proposed.flat(), pages > 0)), isAcronym };
    });
  }

  /** Of words in a row, written as one. */
  ofJoined(words: string[]): Finding | Promise<Finding> {
    const text = words.join(' ');
    return this.remembered(`joined ${text}`, () => this.confirm(text, joins(words, this.vocabulary)));
  }

  ofNumber(groups: string[]): Finding | Promise<Finding> {
    const text = groups.join(' ');
    return this.remembered(`number ${text}`, async () =>
      this.confirm(text, await regroupings(groups, this.vocabulary)),
    );
  }

  async hasSymbol(symbol: string): Promise<boolean> {
    const find = async (): Promise<Finding> => ({
      variants: [],
      isKnown: (await this.vocabulary.pagesWithForm(symbol)) > 0,
    });
    return (await this.remembered(`symbol ${symbol}`, find)).isKnown;
  }

  private remembered(name: string, find: () => Promise<Finding>): Finding | Promise<Finding> {
    const key = `${this.context.access.seesPrivate} ${name}`;
    return (
      this.memory.get(key) ??
      find().then((finding) => {
        if (!this.vocabulary.isSpent && !this.context.isSpent) this.memory.set(key, finding);
        return finding;
      })
    );
  }

  /** Keeps the spellings that some page has, and weighs them. */
  private async confirm(typed: string, proposed: Spelling[], isKnown?: boolean): Promise<Finding> {
    const seen = new Set([foldWord(typed)]);
    const distinct = proposed.filter(({ text, match, writtenWith }) => {
      // The same words may be asked for in a row and then anywhere, and stemmed with other accents.
      const key = foldWord(text) + (match?.kind === 'all' && text.includes(' ') ? ' anywhere' : '');
      return writtenWith ? true : !seen.has(key) && seen.add(key);
    });
    const found = (await thoseFound(distinct, (spelling) => this.pagesWith(spelling))).slice(0, MAX_VARIANTS);
    if (found.length === 0) return { variants: [], isKnown: isKnown ?? false };
    const isWritten = isKnown ?? (await this.vocabulary.pages(matchOf(typed))) > 0;
    const { beside, instead, related, recut } = WEIGHTS.query.variant;
    const shareOf = (text: string): number =>
      !isWritten ? instead : text.includes(' ') === typed.includes(' ') ? beside : recut;
    // A page that has many related words must not outrank one that has the word itself.
    const relatedShare = related / (isWritten ? Math.sqrt(found.filter(({ isRelated }) => isRelated).length) : 1);
    const variants = await Promise.all(
      found.map(async ({ text, match = matchOf(text), isRelated, isCompletion, isSplit }) => ({
        text,
        isSplit,
        match,
        partialMatch: partOf(text),
        words: await this.weigh(typed, text, shareOf(text) * (isRelated ? relatedShare : 1)),
        completion: isCompletion ? text : undefined,
      })),
    );
    return { variants, isKnown: isWritten };
  }

  private async pagesWith({ text, match, evidence, leastPages = 0, byChance, writtenWith }: Spelling): Promise<number> {
    const wanted = evidence ?? match ?? matchOf(text);
    const pages = await this.vocabulary.pages(wanted);
    if (pages === 0 || pages < leastPages) return 0;
    if (byChance && pages < (await this.vocabulary.pages(byChance)) * OVER_CHANCE) return 0;
    if (!writtenWith) return pages;
    const query = { ...selection(wanted), words: [{ word: text, weight: 1, kind: 'word' as const }] };
    const start = foldWord(text).slice(0, text.search(writtenWith) + 1);
    const words = (await this.context.textsOf(query)).flatMap((each) => wordsOf(each));
    return words.some((word) => word.form.startsWith(start) && writtenWith.test(foldCase(word.text))) ? pages : 0;
  }

  /** A rare variant would outweigh a common word, so its words together count for no more than those they replace. */
  private async weigh(typed: string, variant: string, share: number): Promise<ScoredWord[]> {
    const [own, other] = [scoredWordsOf(typed), scoredWordsOf(variant)];
    const without = (words: ScoredWord[], others: ScoredWord[]): ScoredWord[] =>
      words.filter(({ word }) => !others.some((each) => each.word === word));
    const added = without(other, own);
    const [replaced, brought] = await Promise.all([this.totalIdf(without(own, other)), this.totalIdf(added)]);
    const proximity = added.length > 1 && added[0].kind === 'word' ? 1 + WEIGHTS.proximity.weight / 2 : 1;
    const scale = share * Math.min(1, replaced / (brought * proximity));
    return added.map((word) => ({ ...word, weight: word.weight * scale }));
  }

  private async totalIdf(words: ScoredWord[]): Promise<number> {
    const all = await this.vocabulary.allPages();
    const counts = await Promise.all(words.map(({ word }) => this.vocabulary.pagesWithWord(word)));
    return counts.reduce((sum, pages, at) => sum + words[at].weight * idf(pages, all), 0);
  }
}

const itemOf = (text: string): Item => ({ text, words: wordsOf(text) });

/** Its words in a row. */
function matchOf(text: string): Match {
  const item = itemOf(text);
  if (item.words.every(({ isUnspaced }) => isUnspaced)) return itemMatch(item);
  return item.words.length > 1
    ? { kind: 'sequence', words: item.words.map((word) => word.text) }
    : { kind: 'word', word: text };
}

/** Of a run of ideographs, which may be a whole sentence: any piece. */
function partOf(text: string): Match | undefined {
  if (!/\p{sc=Han}/u.test(text)) return undefined;
  const item = itemOf(text);
  return partialMatch(item, item.words);
}

function scoredWordsOf(text: string): ScoredWord[] {
  return unitsOf(itemOf(text)).flatMap((unit): ScoredWord[] => {
    if (!unit[0].isUnspaced) return [{ word: foldCase(unit[0].text), weight: 1, kind: 'word' }];
    return [
      ...unit.map(({ form }): ScoredWord => ({ word: form, weight: 1, kind: 'characters' })),
      ...pairsOf(unit).map((word): ScoredWord => ({ word, weight: WEIGHTS.query.ideographPair, kind: 'characters' })),
    ];
  });
}

/** The stemmer takes the last letter of `iOS` or `dns` for a plural. That of `GPUs` is one. */
function looksLikeAcronym(text: string): boolean {
  const form = foldWord(text);
  if (!/^[a-z]{2,5}$/.test(form) || looseTerms(form, 'en')[0].startsWith(`+${form}:`)) return false;
  return /^[A-Za-z]*[A-Z]S$/.test(text)
    ? form.length <= 4 || !isEnglish(form)
    : /^.[a-z]*s$/.test(text) && !isEnglish(form);
}

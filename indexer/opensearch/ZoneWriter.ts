import { EXACT_MARK, type Lexicon } from '../../common/index.js';
import type { Inverter } from '../embedded/building/Inverter.js';
import { BODY, FIELD_COUNT, type Zone } from '../embedded/format/fields.js';
import {
  escapeTerm,
  featureField,
  PARTS_MARK,
  placedTerm,
  type Span,
  SPANS,
  type Weighing,
  ZONE_MARKS,
} from './documents.js';

/** In characters. Together they keep any document well below the 100 MB that OpenSearch takes in one request. */
const MAX_PLACED_LENGTH = 12_000_000;
const MAX_TERMS_LENGTH = 3_000_000;
const NAME_MARK = '#';

interface Word {
  terms: string[];
  /** Empty for a whole name, which has no position. */
  placed: string;
}

/** Turns the tokens of one page into the fields of its document that queries read. */
export class ZoneWriter {
  readonly fields = {
    terms: [] as string[],
    forms: [] as string[],
    frequencies: {} as Partial<Record<string, Record<string, number>>>,
    placed: {} as Partial<Record<Span, string[]>>,
    units: {} as Partial<Record<Span, number>>,
  };
  isCutShort = false;
  private readonly words = new Map<number, Word>();
  private placedLength = 0;
  private termsLength = 0;

  constructor(
    private readonly lexicon: Lexicon,
    private readonly models: ReturnType<Weighing['models']>,
  ) {}

  /** The inverter holds one document: the content and boilerplate, or the link text as its body. */
  add(inverter: Inverter, lengthCodes: Uint8Array, isLinkText: boolean): void {
    const counts = Array.from({ length: FIELD_COUNT + 1 }, () => new Map<number, number>());
    const blocks = counts.map((): string[] => []);
    const lastSpots = counts.map(() => -Infinity);
    inverter.forEachToken((span, spot, number) => {
      counts[span].set(number, (counts[span].get(number) ?? 0) + 1);
      const { placed } = this.word(number);
      if (placed === '') return;
      if ((this.placedLength += placed.length + 1) > MAX_PLACED_LENGTH && span >= BODY && !isLinkText)
        return void (this.isCutShort = true);
      const step = spot - lastSpots[span];
      if (step > 1) blocks[span].push(placed);
      else blocks[span][blocks[span].length - 1] += (step === 0 ? '|' : ' ') + placed;
      lastSpots[span] = spot;
    });
    const frequencies = {
      text: new Map<string, number>(),
      boilerplate: new Map<string, number>(),
      links: new Map<string, number>(),
    };
    counts.forEach((byWord, span) => {
      if (byWord.size === 0) return;
      const zone: Zone = isLinkText ? 'links' : span === FIELD_COUNT ? 'boilerplate' : 'text';
      const [name, field] = [isLinkText ? 'links' : SPANS[span], Math.min(span, BODY)];
      const frequencyOf = (count: number): number => this.models[zone].fieldFrequency(field, count, lengthCodes[field]);
      this.fields.placed[name] = blocks[span];
      this.fields.units[name] = frequencyOf(1);
      for (const [term, count] of this.countTerms(byWord))
        frequencies[zone].set(term, (frequencies[zone].get(term) ?? 0) + frequencyOf(count));
    });
    for (const [zone, byTerm] of Object.entries(frequencies)) if (byTerm.size > 0) this.addTerms(zone as Zone, byTerm);
  }

  private countTerms(byWord: Map<number, number>): Map<string, number> {
    const byTerm = new Map<string, number>();
    for (const [word, count] of byWord)
      for (const term of this.word(word).terms) byTerm.set(term, (byTerm.get(term) ?? 0) + count);
    return byTerm;
  }

  private addTerms(zone: Zone, byTerm: Map<string, number>): void {
    const { terms, forms, frequencies } = this.fields;
    for (const [term, frequency] of byTerm) {
      if (zone !== 'links' && (this.termsLength += term.length) > MAX_TERMS_LENGTH)
        return void (this.isCutShort = true);
      const marked = ZONE_MARKS[zone] + term;
      // OpenSearch keeps about three digits of a feature, and refuses 0.
      (frequencies[featureField(marked)] ??= {})[marked] = Math.max(Number(frequency.toPrecision(4)), 1e-9);
      if (!term.startsWith(NAME_MARK)) terms.push(marked);
      if (zone === 'text' && term.startsWith(EXACT_MARK)) forms.push(term);
    }
  }

  private word(number: number): Word {
    const { lexicon } = this;
    let word = this.words.get(number);
    if (!word) {
      const terms = Array.from(lexicon.termsOf(number), (term) => lexicon.terms.textOf(term));
      const placed = terms.filter((term) => !term.startsWith(NAME_MARK)).map(placedTerm);
      if (lexicon.haveParts.values[number]) placed.push(PARTS_MARK);
      this.words.set(number, (word = { terms: terms.map(escapeTerm), placed: placed.join('|') }));
    }
    return word;
  }
}

export enum CharacterKind {
  Separator = 1,
  /** A letter, digit or underscore of a script that puts spaces between words. */
  Word,
  /** Belongs to the character before it: an accent, a vowel sign, a soft hyphen. */
  Mark,
  /** A character of a script that is written without spaces, or an emoji. Each is a token. */
  Unspaced,
}

// The ranges are Hangul vowels and finals in decomposed form, and the half-width voicing marks.
const MARK = /\p{M}|[\u00ad\u2060\u1160-\u11ff\uff9e\uff9f]|\p{Join_Control}/u;
const UNSPACED_SCRIPT = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u;
const WORD = /[\p{L}\p{N}_\uff3f]/u;
/** Unicode calls it a letter, but it is typed for any other apostrophe. */
const MODIFIER_APOSTROPHE = 'ʼ';
const EMOJI = /\p{Emoji_Presentation}/u;

/** By code point, with 0 for those that were not asked for yet and for surrogates. */
export const KNOWN_KINDS = new Uint8Array(0x110000);

/** Each code point is looked up in the Unicode tables once. */
export function characterKind(codePoint: number): CharacterKind {
  if ((codePoint & ~0x7ff) === 0xd800) return CharacterKind.Separator;
  return KNOWN_KINDS[codePoint] || (KNOWN_KINDS[codePoint] = classify(String.fromCodePoint(codePoint)));
}

const unspacedEnds = new Map<number, number>();

/** The first code unit from this one on that is no unspaced character. */
export function endOfUnspacedUnits(unit: number): number {
  if (characterKind(unit) !== CharacterKind.Unspaced) return unit;
  let end = unspacedEnds.get(unit) ?? unit;
  while (characterKind(end) === CharacterKind.Unspaced) end++;
  unspacedEnds.set(unit, end);
  return end;
}

function classify(character: string): CharacterKind {
  if (MARK.test(character)) return CharacterKind.Mark;
  if (character === MODIFIER_APOSTROPHE) return CharacterKind.Separator;
  if (WORD.test(character)) return UNSPACED_SCRIPT.test(character) ? CharacterKind.Unspaced : CharacterKind.Word;
  return EMOJI.test(character) ? CharacterKind.Unspaced : CharacterKind.Separator;
}

const ASCII = /^[ -~]*$/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
// Marks that writers often leave out. Those of Indic scripts, kana and й make other letters, so they stay.
const OPTIONAL_MARKS = /(?<=[\p{sc=Latin}\p{sc=Greek}е])\p{M}+|[\u0301\u0591-\u05c7\u064b-\u065f\u0670]|\u0640/gu;
const PLAIN_LETTERS: Record<string, string> = {
  ł: 'l',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ı: 'i',
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  þ: 'th',
  ς: 'σ',
};
const UNDECOMPOSED = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

/** Folds case and width, and keeps the accents that stemmers need. */
export function foldCase(word: string): string {
  return ASCII.test(word) ? word.toLowerCase() : word.replace(INVISIBLE, '').normalize('NFKC').toLowerCase();
}

/** Takes a word from `foldCase`. */
export function foldAccents(word: string): string {
  if (ASCII.test(word)) return word;
  const bare = word.normalize('NFD').replace(OPTIONAL_MARKS, '').normalize('NFC');
  return bare.replace(UNDECOMPOSED, (letter) => PLAIN_LETTERS[letter]);
}

/** The form of a word: what its spellings in any case, width and accents have in common. */
export function foldWord(word: string): string {
  return foldAccents(foldCase(word));
}

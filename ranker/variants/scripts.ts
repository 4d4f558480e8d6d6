/** The same word in another script, or with the letters of a neighbouring one. */
import { anyOf } from '../query/itemMatches.js';
import { type Rule, spellingsOf } from './Spelling.js';
import { thoseFound, type Vocabulary } from './Vocabulary.js';

/** Replaces each character of `from` with the one at its place in `to`. */
function transliterate(text: string, from: readonly string[], to: readonly string[]): string {
  const pattern = new RegExp(from.toSorted((a, b) => b.length - a.length).join('|'), 'g');
  return text.replace(pattern, (letter) => to[from.indexOf(letter)]);
}

const CYRILLIC = [...'абвгдђежзијклљмнњопрстћуфхцчџш'];
const LATIN = 'a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š'.split(' ');

export const serbianScripts: Rule = ({ lower }, vocabulary) => {
  if (lower.length < 3 || !vocabulary.languages.includes('sr')) return [];
  return spellingsOf([transliterate(lower, CYRILLIC, LATIN), transliterate(lower, LATIN, CYRILLIC)]);
};

/** Arabic and Persian keyboards give other code points for the same letters, and a final ة or ى is often typed bare. */
export const arabicLetters: Rule = ({ form }) => {
  if (!/\p{sc=Arabic}/u.test(form)) return [];
  const [arabic, persian] = [[...'يك'], [...'یک']];
  const finals = [...'ةهىي'];
  const bareFinal = form.slice(0, -1) + transliterate(form.slice(-1), finals, [...'هةيى']);
  return spellingsOf([
    transliterate(form, arabic, persian),
    transliterate(form, persian, arabic),
    ...(form.length > 3 ? [bareFinal] : []),
  ]);
};

/** The zero of each language's own digits. */
const ZEROS: Record<string, number> = { ar: 0x660, fa: 0x6f0, ur: 0x6f0, hi: 0x966, mr: 0x966, ne: 0x966, bn: 0x9e6 };

export const otherDigits: Rule = ({ form }, vocabulary) => {
  if (!/^\p{Nd}+$/u.test(form)) return [];
  const codes = [...form].map((digit) => digit.charCodeAt(0));
  const own = [0x30, ...Object.values(ZEROS)].find((zero) => codes.every((code) => code >= zero && code <= zero + 9));
  if (own === undefined) return [];
  const zeros = [0x30, ...vocabulary.languagesAmong(Object.keys(ZEROS)).map((language) => ZEROS[language])];
  return spellingsOf(zeros.map((zero) => String.fromCharCode(...codes.map((code) => code - own + zero))));
};

const KANA_DISTANCE = 0x60;

/** Hiragana and katakana, and a loanword without its last long vowel. */
export const kana: Rule = ({ form }) => {
  const shifted = (distance: number): string =>
    form.replace(/[^ー]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + distance));
  if (/^[ぁ-ゖー]{2,}$/.test(form)) return spellingsOf([shifted(KANA_DISTANCE)]);
  return /^[ァ-ヶー]{2,}$/.test(form) ? spellingsOf([shifted(-KANA_DISTANCE), form.replace(/(?<=.{3})ー$/, '')]) : [];
};

interface HanTables {
  simplified: Map<string, string>;
  traditional: Map<string, string[]>;
}

let hanTables: Promise<HanTables> | undefined;

/** OpenCC's tables of characters, with those of Taiwan and Hong Kong. */
async function loadHanTables(): Promise<HanTables> {
  const [standard, ...regional] = await Promise.all(
    ['TSCharacters', 'TWVariantsRev', 'HKVariantsRev'].map(async (name) => {
      const table = (await import(`opencc-js/dict/${name}`)) as { default: string };
      return table.default.split('|').map((entry) => entry.split(' ', 2) as [string, string]);
    }),
  );
  const simplified = new Map(standard);
  const simpleOnes = new Set(simplified.values());
  for (const [local, usual] of regional.flat()) {
    const simple = simplified.get(usual) ?? usual;
    if (!simplified.has(local) && !simpleOnes.has(local) && simple !== local) simplified.set(local, simple);
  }
  const traditional = new Map<string, string[]>();
  for (const [full, simple] of simplified) traditional.set(simple, [...(traditional.get(simple) ?? []), full]);
  return { simplified, traditional };
}

/** Simplified and traditional Chinese. */
export const hanScripts: Rule = async ({ form }, vocabulary) => {
  if (!/\p{sc=Han}/u.test(form)) return [];
  const { simplified, traditional } = await (hanTables ??= loadHanTables());
  const simple = [...form].map((character) => simplified.get(character) ?? character);
  const choices = await Promise.all(
    simple.map(async (character) => [
      ...(await thoseFound(traditional.get(character) ?? [], (each) => vocabulary.pagesWithForm(each))),
      character,
    ]),
  );
  const full = await Promise.all(choices.map((_, at) => likeliestCharacter(choices, at, vocabulary)));
  // The run may be a whole sentence, so it is enough that a page has a pair of characters that was not typed.
  const piecesOf = (run: string[]): string[] =>
    run.length === 1 ? run : run.slice(1).map((each, at) => run[at] + each);
  return [simple, full].map((run) => ({
    text: run.join(''),
    evidence: anyOf(
      piecesOf(run)
        .filter((piece) => !form.includes(piece))
        .map((word) => ({ kind: 'word', word })),
    ),
  }));
};

/** One simplified character may stand for several, as 发 does for 發 and 髮. Its neighbours in the index tell which. */
async function likeliestCharacter(choices: string[][], at: number, vocabulary: Vocabulary): Promise<string> {
  if (choices[at].length === 1) return choices[at][0];
  const [before, after] = [at > 0 ? choices[at - 1] : [], choices.at(at + 1) ?? []];
  const fitting = await thoseFound(choices[at], async (character) => {
    const pairs = [...before.map((each) => each + character), ...after.map((each) => character + each)];
    return (await thoseFound(pairs, (pair) => vocabulary.pagesWithForm(pair))).length;
  });
  return fitting.at(0) ?? choices[at][0];
}

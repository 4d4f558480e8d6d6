/** Spellings that differ by country, or by the keyboard at hand. */
import { isEnglish, isRegionalEnglish } from '../../common/index.js';
import { type Change, changed, type Rule, spellingsOf } from './Spelling.js';

const bothWays = (pairs: string): Change[] =>
  pairs.split(' ').flatMap((pair): Change[] => {
    const [first, second] = pair.split('/');
    return [
      [new RegExp(first, 'g'), second],
      [new RegExp(second, 'g'), first],
    ];
  });

const ENGLISH = bothWays(
  'our/or is/iz ys/yz tre/ter bre/ber gre/ger tring/tering tred/tered ence/ense ogue/og ll/l ae/e oe/e mme/m ' +
    'grey/gray tyre/tire cheque/check oul/ol scep/skep ph/f inium/inum gement/gment geing/ging arte/arti ' +
    'plough/plow draught/draft pyj/paj kerb/curb ellery/elry oeuvre/euver actis/actic cosy/cozy',
);
/** New words take this suffix faster than any list does. */
const VERB_SUFFIX = /(?<=[a-z]{3}[iy])[sz](?=(?:e[sdr]?|ers|ing|able|ations?)$)/;

/** From 1996 in German, and from 1990 in Portuguese, whose countries still differ. */
const REFORMS: Record<string, Change[]> = {
  de: bothWays('phot/fot phon/fon graph/graf phant/fant tial/zial tiell/ziell'),
  pt: [
    [/(?<=[aeiou])[cp](?=[tcç][aeiouãõ])/g, ''],
    [/(?<=[aeioó])(?=t[aeio]|ç[ãõ])/g, 'c'],
    [/(?<=[eoó])(?=t[aeio]|ç[ãõ])/g, 'p'],
  ],
};

/** American for British, and British for American. */
export function englishSpellings(form: string): string[] {
  const isRegional = isRegionalEnglish(form);
  const english = (isRegional || isEnglish(form) ? changed(form, ENGLISH, isRegional ? 2 : 1) : []).filter(
    (other) => isRegionalEnglish(other) || (isRegional && isEnglish(other) && other.length >= form.length - 2),
  );
  const verb = form.replace(VERB_SUFFIX, (letter) => (letter === 's' ? 'z' : 's'));
  return [...new Set([...english, verb])].filter((other) => other !== form);
}

export const regionalSpellings: Rule = ({ form, lower }, vocabulary) => {
  if (!/^[a-z]{4,}$/.test(form)) return [];
  const reformed = vocabulary.languagesAmong(Object.keys(REFORMS)).flatMap((each) => changed(lower, REFORMS[each], 1));
  return spellingsOf([...englishSpellings(form), ...(isEnglish(form) || form.length < 5 ? [] : reformed)]);
};

const SPELLED_OUT: Record<string, string> = { ä: 'ae', ö: 'oe', ü: 'ue', ø: 'oe', å: 'aa', đ: 'dj' };
const WITH_LETTERS: Change[] = [
  [/ae/g, 'ä'],
  [/oe/g, 'ö'],
  [/(?<![aeq])ue/g, 'ü'],
  [/aa/g, 'å'],
  [/dj/g, 'đ'],
];
const SPECIAL_LETTER = /[äöüøåđ]/g;

/** `München` and `Muenchen`, `Århus` and `Aarhus`. */
export const spelledOutLetters: Rule = ({ lower }) => {
  const spelledOut = lower.replace(SPECIAL_LETTER, (letter) => SPELLED_OUT[letter]);
  if (spelledOut !== lower) return spellingsOf([spelledOut]);
  const others = changed(lower, WITH_LETTERS, 3);
  return others.length === 0 || isEnglish(lower) ? [] : others.map((text) => ({ text, writtenWith: /[äöüøåđ]/ }));
};

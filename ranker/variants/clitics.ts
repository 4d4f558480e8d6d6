/** Articles and particles that are written as part of a word. */
import { foldCase } from '../../common/index.js';
import type { QueryWord } from '../query/parseQuery.js';
import { type Rule, spellingsOf } from './Spelling.js';

const withConjunction = (conjunctions: string[], particles: string): string[] =>
  ['', ...conjunctions].flatMap((first) => ['', ...particles.split(' ')].map((particle) => first + particle));

const SCRIPTS = [
  { letters: /^\p{sc=Hebrew}+$/u, prefixes: withConjunction(['ו', 'ש'], 'ה ב ל מ כ מה כש'), suffixes: [''] },
  // Persian's plural is among them.
  {
    letters: /^\p{scx=Arabic}+$/u,
    prefixes: withConjunction(['و', 'ف'], 'ال ب ل بال كال لل'),
    suffixes: ['', 'ها', 'های'],
  },
];
const LEAST_ROOT = 3;

/** A Hebrew or Arabic word without its particles, and with others. Its first letter may only look like one. */
export const attachedParticles: Rule = ({ form }) => {
  const script = SCRIPTS.find(({ letters }) => letters.test(form));
  if (!script) return [];
  const { prefixes, suffixes } = script;
  const bare = [
    ...prefixes.filter((prefix) => form.startsWith(prefix)).map((prefix) => form.slice(prefix.length)),
    ...suffixes
      .filter((suffix) => suffix !== '' && form.endsWith(suffix))
      .map((suffix) => form.slice(0, -suffix.length)),
  ].filter((root) => root.length >= LEAST_ROOT);
  const forms = bare.flatMap((root) => [
    ...prefixes.map((prefix) => prefix + root),
    ...suffixes.map((suffix) => root + suffix),
  ]);
  return [...new Set([...bare, ...forms])].map((text) => ({ text, match: { kind: 'phrase', forms: [text] } }));
};

const KOREAN_PARTICLE = /(?<=[가-힣]{2})(?:에서는|에서|에게|에는|으로|부터|까지|[은는이가을를의에와과도로])$/;

/** Korean is indexed by syllables, so a word is found with a particle, but a particle that is typed must go. */
export const koreanParticles: Rule = ({ form }) => spellingsOf([form.replace(KOREAN_PARTICLE, '')]);

const ELIDED = /^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|gl|quest|quell|(?:d[ae]|a|ne|su)ll)$/;
/** English's possessive, and the cases of a Turkish name. */
const ENDING = /^(?:s|[ny]?[aeiu]|n?[dt][ae]n?|n?[iu]n|y?l[ae])$/;

/** Of two words around an apostrophe, the one that a page need not have: `l'école`, `Ada's`, `İzmir'de`. */
export function cliticOf(first: QueryWord, second: QueryWord): QueryWord | undefined {
  if (!second.followsApostrophe) return undefined;
  if (ELIDED.test(foldCase(first.text)) && /^[aeiouhy]../.test(second.form)) return first;
  return first.form.length > 2 && ENDING.test(second.form) ? second : undefined;
}

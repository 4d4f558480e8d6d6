/** Words that one writer joins and another splits: `wheelbarrow`, `on-call`, `Fahrradversicherung`. */
import { isStopForm } from '../query/stopWords.js';
import { allOf } from '../query/itemMatches.js';
import { type Rule, type Spelling, spellingsOf, type TypedWord } from './Spelling.js';
import { inLanguages, thoseFound, type Vocabulary } from './Vocabulary.js';

/** Languages that write a compound as one word, however new it is. */
const COMPOUNDING = ['de', 'nl', 'af', 'sv', 'da', 'no', 'nb', 'nn', 'is', 'fi', 'et', 'hu', 'lb'];
const LINKS = ['', 's', 'es', 'n', 'en', 'e'];
/** These make another word, and no compound: a `Versicherung` is no `Sicherung`. */
const PREFIX =
  /^(?:un)?(?:ver|ent|zer|vor|aus|auf|ein|mit|nach|uber|unter|miss|ont|voor|uit|over|onder|for|meg)(?:ge)?$/;
const SUFFIX = /^(?:lich|isch|ung|heit|keit|schaft|bar|sam|haft|ier|end|lijk|heid|ing|ning|lig|tion|ation)[a-z]{0,3}$/;
const INFLECTION = /^(?:e[nmrst]?|ern|[nst]|a[rn]?|[aeo]rna|ene)?$/;
const LEAST_MEMBER = 4;
const READ_COMPOUNDS = 60;
const MAX_COMPOUNDS = 12;
const MAX_SPLIT_LENGTH = 40;
const CHANCE_RATIO = 20;
/** Two letters, or the one of `e-mail` and `x-ray`. */
const HALF = /^[ex]$|\p{L}\p{M}*\p{L}/u;
const ENGLISH_ENDING = /^(?:e[dsr]|ings?|ly|ers)$/;

/** Stop words that are also halves of words, as in `login` and `setup`. */
const PARTICLE = /^(?:in|on|up|over|under|by|with|after|no|any|some|where|how|way|use)$/;

export const mayJoin = (form: string): boolean =>
  /^[\p{L}\p{M}\d]+$/u.test(form) && (!isStopForm(form) || PARTICLE.test(form));

/** `form` has letters only. The first half must be written just so, which rules out most cuts at little cost. */
async function cutsOf(form: string, vocabulary: Vocabulary): Promise<string[][]> {
  const cuts: string[][] = [];
  for (let at = 1; at < form.length - 1; at++) cuts.push([form.slice(0, at), form.slice(at)]);
  const begun = await thoseFound(
    cuts.filter((cut) => cut.every((half) => mayJoin(half) && HALF.test(half)) && !ENGLISH_ENDING.test(cut[1])),
    ([first]) => vocabulary.pagesWithForm(first),
  );
  return thoseFound(begun, ([, second]) => vocabulary.pagesWithWord(second));
}

const isSplittable = (form: string): boolean => form.length <= MAX_SPLIT_LENGTH && /^[\p{L}\p{M}]{4,}$/u.test(form);

/** The two words side by side. */
export const splits: Rule = async ({ form, pages }, vocabulary) => {
  if (!isSplittable(form)) return [];
  const cuts = await cutsOf(form, vocabulary);
  return cuts.map((cut) => ({
    text: cut.join(' '),
    isSplit: true,
    // Beside a common word, a rare split is chance, as `py thon` is. So is one whose halves also meet the other way round.
    leastPages: pages / CHANCE_RATIO,
    byChance: pages > 0 && cut[0] !== cut[1] ? { kind: 'phrase', forms: cut.toReversed() } : undefined,
  }));
};

export function joins(words: string[], vocabulary: Vocabulary): Spelling[] {
  const links = words.length === 2 && vocabulary.languagesAmong(COMPOUNDING).length > 0 ? LINKS : [''];
  return spellingsOf(
    links.filter((link) => link === '' || words.every(({ length }) => length > 3)).map((link) => words.join(link)),
  );
}

/** Those of the languages that are in the index, if the word may belong to them. */
export async function likelyLanguages(
  { text, pages }: TypedWord,
  languages: string[],
  vocabulary: Vocabulary,
): Promise<string[]> {
  if (languages.length === 0 || pages === 0) return languages;
  const own = await vocabulary.pages(inLanguages({ kind: 'word', word: text }, languages));
  return own * 3 >= pages || pages < 3 ? languages : [];
}

/** The compounds that have the word as a member, and the members of a compound anywhere in a page. */
export const compounds: Rule = async (word, vocabulary) => {
  const { form } = word;
  if (!isSplittable(form) || !/^[a-z]+$/.test(form)) return [];
  const languages = await likelyLanguages(word, vocabulary.languagesAmong(COMPOUNDING), vocabulary);
  if (languages.length === 0) return [];
  const member = form.replace(/(?<=.{5})(?:en|[ens])$/, '');
  const [longer, members] = await Promise.all([
    vocabulary.wordsContaining(member, READ_COMPOUNDS),
    membersOf(form, vocabulary),
  ]);
  const wholes = await thoseFound(
    longer.map((each) => each.form).filter((each) => isCompoundOf(each, member)),
    (each) => vocabulary.pages(inLanguages({ kind: 'phrase', forms: [each] }, languages)),
  );
  return [...wholes.slice(0, MAX_COMPOUNDS).map((each) => [each]), ...members].map((words) => ({
    text: words.join(' '),
    match: inLanguages(allOf(words.map((each) => ({ kind: 'word', word: each }))), languages),
    isRelated: true,
  }));
};

function isCompoundOf(form: string, member: string): boolean {
  const at = form.indexOf(member);
  const [before, after] = [form.slice(0, at), form.slice(at + member.length)];
  const isLast = INFLECTION.test(after);
  const startsWell = before === '' ? !isLast : before.length >= 3 && !PREFIX.test(before);
  return startsWell && (isLast || (after.length >= 3 && !SUFFIX.test(after)));
}

async function membersOf(form: string, vocabulary: Vocabulary): Promise<string[][]> {
  const heads: number[] = [];
  for (let at = LEAST_MEMBER; at <= form.length - LEAST_MEMBER; at++) if (!SUFFIX.test(form.slice(at))) heads.push(at);
  const cuts = (await thoseFound(heads, (at) => vocabulary.pagesWithWord(form.slice(at)))).flatMap((at) => {
    const first = form.slice(0, at);
    const unlinked = first.replace(/(?<=.{4})s$/, '');
    return PREFIX.test(first) ? [] : [...new Set([unlinked, first])].map((each) => [each, form.slice(at)]);
  });
  return (await thoseFound(cuts, ([first]) => vocabulary.pagesWithWord(first))).slice(0, 1);
}

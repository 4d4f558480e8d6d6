import { foldWord } from '../../common/index.js';
import type { Item, QueryWord } from './parseQuery.js';

const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again against all also am among an and any anyone anything are as at be because been before being
  between both but by can could did do does doing done during each either etc for from had has have having he her here
  his how however i if in interested into is it its just know like looking may me might more most much must my need no
  nor not of on only or other our over please possible known made given far way ways shall she should so some something such tell than that the their them
  then there these they this those through to too under up upon us use used using very want was we were what when
  where whether which while who whom whose why will with within without would you your
  的 了 在 和 是 有 与 及 或 着 之 吗 呢 怎 么 什`.split(/\s+/),
);

const formsOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/).map(foldWord));

/** These are words of their own in other languages, as "die" and "war" are, so they count only where a query has several. */
const IN_LATIN_LANGUAGES = [
  `aber als am an auch auf aus bei bin bis das dass dem den der des die du ein eine einem einen einer eines er es für gibt
  habe haben hat ich ihr im in ist kann können man mein meine meinem meinen meiner mich mir mit muss nach nicht oder sich
  sie sind über um und vom von wann warum was welche welcher welches wenn wer werden wie wir wird wo zu zum zur`,
  `à au aux avec ce ces cette comment d dans de des du en est et faire il j je l la le les ma me mes mon ne on ou où par pas
  peut peux pour pourquoi puis qu quand que quel quelle qui se sont sur un une`,
  `a al como con cual cuando de del donde el en es está hay la las lo los me mi mis no o para por puedo que se son su un una y`,
  `a al che come con cosa da dei del della di dove e è gli i il in la le lo mia mio non per perché posso quale quando si sono un una`,
  `a ao as com como da das de do dos e é em eu meu minha na não no o onde os para por posso qual quando que se um uma`,
  `aan als dat de die een en er het hoe ik in is je kan met mijn moet naar niet of om op te van voor waar waarom wat zijn`,
].map(formsOf);
const LEAST_OF_LANGUAGE = 2;

const IN_OTHER_SCRIPTS = formsOf(
  `в где для если и из или к как какой когда ли мне можно на не о от по почему с что это я
  أن أو أين إلى التي الذي عن على في كيف لماذا ما ماذا متى مع من هذا هذه هل هو هي و يمكن يمكنني
  איך איפה אני את האם זה למה מה מתי על עם של`,
);

const CONTRACTED = /^(?:s|t|d|m|re|ve|ll)$/;
/** In capitals, IT, US and WHERE are names. */
const CAPITALS = /^[A-Z]{2,}$/;

/** In any case, and wherever it stands. */
export function isStopForm(form: string): boolean {
  return STOP_WORDS.has(form);
}

/** Whether a word carries the grammar of a question rather than its subject. */
export function isStopWord({ text, form, followsApostrophe }: QueryWord): boolean {
  if (followsApostrophe) return CONTRACTED.test(form);
  return (STOP_WORDS.has(form) || IN_OTHER_SCRIPTS.has(form)) && !CAPITALS.test(text);
}

/** Tells the stop words of one query, in the language that it seems to be in. A query of nothing else has none. */
export function stopWordTest(items: Item[]): (word: QueryWord) => boolean {
  const words = items.flatMap((item) => item.words);
  let test = isStopWord;
  let most = Math.max(LEAST_OF_LANGUAGE - 1, words.filter(isStopWord).length);
  for (const forms of words.length > LEAST_OF_LANGUAGE ? IN_LATIN_LANGUAGES : []) {
    const inLanguage = ({ text, form }: QueryWord): boolean => forms.has(form) && !CAPITALS.test(text);
    const count = new Set(words.filter(inLanguage).map(({ form }) => form)).size;
    if (count > most) [test, most] = [inLanguage, count];
  }
  return words.every(test) ? () => false : test;
}

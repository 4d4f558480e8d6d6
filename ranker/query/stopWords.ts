import type { QueryWord } from './parseQuery.js';

const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again against all also am among an and any anyone anything are as at be because been before being
  between both but by can could did do does doing done during each either etc for from had has have having he her here
  his how however i if in interested into is it its just know like looking may me might more most much must my need no
  nor not of on only or other our over please possible known made given far way ways shall she should so some something such tell than that the their them
  then there these they this those through to too under up upon us use used using very want was we were what when
  where whether which while who whom whose why will with within without would you your
  的 了 在 和 是 有 与 及 或 着 之 吗 呢`.split(/\s+/),
);

const CONTRACTED = /^(?:s|t|d|m|re|ve|ll)$/;
/** In capitals, IT, US and WHERE are names. */
const CAPITALS = /^[A-Z]{2,}$/;

/** In any case, and wherever it stands. */
export function isStopForm(form: string): boolean {
  return STOP_WORDS.has(form);
}

/** Whether a word carries the grammar of a question rather than its subject. Only partial matching goes without them. */
export function isStopWord({ text, form, followsApostrophe }: QueryWord): boolean {
  return followsApostrophe ? CONTRACTED.test(form) : STOP_WORDS.has(form) && !CAPITALS.test(text);
}

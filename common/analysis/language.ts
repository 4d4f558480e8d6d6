const SAMPLE_PIECES = 4;
const PIECE_LENGTH = 400;
/** A partly translated page is mostly English, so English words count for less. */
const ENGLISH_DISCOUNT = 0.6;
const LEAST_EVIDENCE = 3;
/** A page that names another language than English mostly means it, even if a part is not translated. */
const LEAST_ENGLISH_EVIDENCE = 6;
/** A declared language is first tested on this many characters from the middle of the text. */
const GLANCE_LENGTH = 160;

/** Frequent words that tell the languages of the Latin script apart. */
const COMMON_WORDS: Record<string, string> = {
  en: 'the of and to is that for with this are be it by from which you not or in a as on',
  de: 'der die das und ist nicht mit von ein eine auf für sich werden wird dem auch oder zu im sind den wir sie bei nach zum zur über einen einer haben hat',
  fr: 'le les des et est une dans pour qui sur pas avec sont du au ce il être la de un en nous vous aux cette',
  es: 'el los las y es una para con por del que se como más su puede la de un en',
  pt: 'os não uma para com do da em que é são ao dos das um pode de o',
  it: 'il di che è per una non sono della con gli delle anche essere dei nel un la',
  nl: 'het een van en dat niet zijn voor met op te worden wordt ook aan naar de',
  sv: 'och att det är som för med på av inte till ett kan har från den',
  da: 'og at det er som for med på af ikke til et kan har fra nogle blive',
  no: 'og å det er som for med på av ikke til et kan har fra noen bli',
  fi: 'ja ei että ovat tai kun myös mutta joka kanssa voi sekä oli tämä',
  hu: 'az és hogy nem egy meg vagy csak már volt kell ez mint',
  ro: 'și şi în este cu pentru care sunt din sau pe să mai de',
  tr: 've bir bu için ile olarak daha veya gibi olan çok değil',
  id: 'yang dan untuk dengan ini dari tidak dalam akan pada adalah atau dapat di',
  pl: 'się nie jest że na w z oraz dla przez lub jak są być',
  cs: 'je se na že pro jako nebo jsou být který které také při v',
  ca: 'els amb és per les que una més aquest també dels pot i de el',
  vi: 'và của là các có được trong cho không một những với này',
};

const LONGEST_COMMON_WORD = 7;
/** Lower case is at most twice as long. */
const sampleUnits = new Uint16Array(SAMPLE_PIECES * (PIECE_LENGTH + 1) * 2);
const sampleBytes = Buffer.from(sampleUnits.buffer);
/** By the codes of `codesOf`, which spare a string for each word of a sample. */
const LANGUAGES_OF_WORD = new Map<number, string[]>();
for (const [language, words] of Object.entries(COMMON_WORDS)) {
  for (const code of codesOf(words)) LANGUAGES_OF_WORD.set(code, [...(LANGUAGES_OF_WORD.get(code) ?? []), language]);
}

const FILTER_MASK = 0x1fff;
/** By the low bits of a code. It spares most words a look into the map. */
const MAY_BE_COMMON = new Uint8Array(FILTER_MASK + 1);
for (const code of LANGUAGES_OF_WORD.keys()) MAY_BE_COMMON[code & FILTER_MASK] = 1;

/** The first whose letters make up its share of the sample decides. Kana and Persian letters mark a larger script. */
const SCRIPTS: [language: string, letters: RegExp, share: number][] = [
  ['ja', /[\p{sc=Hiragana}\p{sc=Katakana}]/gu, 0.03],
  ['ko', /\p{sc=Hangul}/gu, 0.06],
  ['zh', /\p{sc=Han}/gu, 0.06],
  ['uk', /[їєґ]/g, 0.004],
  ['ru', /\p{sc=Cyrillic}/gu, 0.15],
  ['fa', /[پچژگی]/g, 0.02],
  ['ar', /\p{sc=Arabic}/gu, 0.15],
  ['el', /\p{sc=Greek}/gu, 0.15],
  ['he', /\p{sc=Hebrew}/gu, 0.15],
  ['th', /\p{sc=Thai}/gu, 0.15],
  ['hi', /\p{sc=Devanagari}/gu, 0.15],
  ['ta', /\p{sc=Tamil}/gu, 0.15],
];

/** The language of a text that declares none, or the empty string when it gives too little away. */
export function guessLanguage(text: string): string {
  const sample = sampleOf(text).toLowerCase();
  if (/[\u0370-\u1dff\u3040-\ud7ff]/.test(sample)) {
    const script = SCRIPTS.find(([, letters, share]) => (sample.match(letters)?.length ?? 0) > sample.length * share);
    if (script) return script[0];
  }
  return likeliestLanguage(commonWordsIn(sample));
}

function likeliestLanguage(words: string[][]): string {
  const evidence = new Map<string, number>();
  for (const languages of words)
    for (const language of languages) evidence.set(language, (evidence.get(language) ?? 0) + 1);
  let best = '';
  let most = 0;
  for (const language of Object.keys(COMMON_WORDS)) {
    const count = evidence.get(language) ?? 0;
    const weight = language === 'en' ? count * ENGLISH_DISCOUNT : count;
    if (count >= LEAST_EVIDENCE && weight > most) [best, most] = [language, weight];
  }
  return best;
}

/** The declared language, unless the text is plainly in another of the Latin script, as under a template's `lang="en"`. */
export function pageLanguage(declared: string, text: string): string {
  if (declared === '') return guessLanguage(text);
  const own = declared.split('-', 1)[0].replace(/^n[bn]$/, 'no');
  if (!Object.hasOwn(COMMON_WORDS, own)) return declared;
  const middle = Math.max(0, (text.length - GLANCE_LENGTH) >> 1);
  const glance = commonWordsIn(text.slice(middle, middle + GLANCE_LENGTH));
  const ownWords = glance.filter((languages) => languages.includes(own)).length;
  if (ownWords >= LEAST_EVIDENCE && ownWords === glance.length) return declared;

  const words = commonWordsIn(sampleOf(text).toLowerCase());
  const onlyIn = (language: string, other: string): number =>
    words.filter((languages) => languages.includes(language) && !languages.includes(other)).length;
  if (words.filter((languages) => !languages.includes(own)).length < LEAST_EVIDENCE) return declared;
  const guess = likeliestLanguage(words);
  const [evidence, doubt] = [onlyIn(guess, own), onlyIn(own, guess)];
  const isPlain =
    guess === 'en' ? evidence >= LEAST_ENGLISH_EVIDENCE && doubt === 0 : evidence >= LEAST_EVIDENCE + 2 * doubt;
  return isPlain ? guess : declared;
}

/** For each distinct common word of a text, the languages that have it. */
function commonWordsIn(text: string): string[][] {
  const found: string[][] = [];
  for (const code of codesOf(text)) {
    const languages = MAY_BE_COMMON[code & FILTER_MASK] === 1 ? LANGUAGES_OF_WORD.get(code) : undefined;
    if (languages && !found.includes(languages)) found.push(languages);
  }
  return found;
}

/** A hash of each short word. */
function codesOf(text: string): number[] {
  const codes: number[] = [];
  // Strings come in so many makes that reading their characters one by one is slow.
  const length = sampleBytes.write(text, 'utf16le') >> 1;
  for (let at = 0, start = 0, hash = 0; at <= length; at++) {
    const unit = at < length ? sampleUnits[at] : 0;
    if (unit > 0x20) {
      hash = Math.imul(hash ^ unit ^ (hash >>> 15), 0x01000193);
      continue;
    }
    if (at > start && at - start <= LONGEST_COMMON_WORD) codes.push(hash >> 2);
    start = at + 1;
    hash = 0;
  }
  return codes;
}

function sampleOf(text: string): string {
  if (text.length <= SAMPLE_PIECES * PIECE_LENGTH) return text;
  const starts = Array.from({ length: SAMPLE_PIECES }, (_, piece) => Math.floor((text.length * piece) / SAMPLE_PIECES));
  return starts.map((start) => text.slice(start, start + PIECE_LENGTH)).join('\n');
}

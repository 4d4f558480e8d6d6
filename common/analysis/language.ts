const SAMPLE_PIECES = 4;
const PIECE_LENGTH = 400;
/** A partly translated page is mostly English, so English words count for less. */
const ENGLISH_DISCOUNT = 0.6;
const LEAST_EVIDENCE = 3;

/** Frequent words that tell the languages of the Latin script apart. */
const COMMON_WORDS: Record<string, string> = {
  en: 'the of and to is that for with this are be it by from which you not or in a as on',
  de: 'der die das und ist nicht mit von ein eine auf für sich werden wird dem auch oder zu im sind den',
  fr: 'le les des et est une dans pour qui sur pas avec sont du au ce il être la de un en',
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
/** By the codes of `codesOf`, which spare a string for each word of a sample. */
const LANGUAGES_OF_WORD = new Map<number, string[]>();
for (const [language, words] of Object.entries(COMMON_WORDS)) {
  for (const code of codesOf(words)) LANGUAGES_OF_WORD.set(code, [...(LANGUAGES_OF_WORD.get(code) ?? []), language]);
}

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
  const evidence = new Map<string, number>();
  for (const code of new Set(codesOf(sample).filter((each) => LANGUAGES_OF_WORD.has(each)))) {
    for (const language of LANGUAGES_OF_WORD.get(code) ?? []) evidence.set(language, (evidence.get(language) ?? 0) + 1);
  }
  let best = '';
  let most = 0;
  for (const language of Object.keys(COMMON_WORDS)) {
    const count = evidence.get(language) ?? 0;
    const weight = language === 'en' ? count * ENGLISH_DISCOUNT : count;
    if (count >= LEAST_EVIDENCE && weight > most) [best, most] = [language, weight];
  }
  return best;
}

/** A hash of each short word. */
function codesOf(text: string): number[] {
  const codes: number[] = [];
  for (let at = 0, start = 0, hash = 0; at <= text.length; at++) {
    const unit = at < text.length ? text.charCodeAt(at) : 0;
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

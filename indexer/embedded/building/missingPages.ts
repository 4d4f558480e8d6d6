import { unescape } from 'node:querystring';
import { saysNotFound, targetOf } from '../../../common/index.js';

/** A page that says more than this explains the error, and is not one. */
const MOST_TEXT = { underHeading: 1000, inSentence: 400, aboutErrors: 200 };
const TITLE_DIVIDER = / (?:[-–—|·»]|::) |(?<=^(?:oops|sorry|(?:error )?404))[!.:,] /;

const NOT_FOUND =
  "(?:(?:was |is )?not found|(?:can|could)(?: ?not|n't|'t) be found|(?:does not|doesn't) exist(?: yet)?|" +
  'no longer exists)';
/** The whole of a title or heading, or of a part of one. */
const ERROR_NAME = new RegExp(
  `^(?:(?:error |http |fehler |erreur )?404(?: error)?|(?:404 )?(?:(?:(?:the|this|that) )?(?:page|topic|article|product|content) )?` +
    `${NOT_FOUND}(?: \\(?404\\)?)?|nothing (?:was )?found|no such page|(?:seite )?nicht gefunden|page (?:introuvable|non trouvée)|` +
    'p[aá]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)|страница не найдена|页面(?:不存在|未找到)|' +
    'ページが見つかりません)$',
);
/** A sentence about the very page that was asked for. */
const ERROR_SENTENCE = new RegExp(
  `^(?:(?:sorry|oops)\\W+(?:but )?)?(?:(?:the|this|that) (?:requested )?(?:page|url|topic|address)\\b.{0,150}?\\b${NOT_FOUND}|` +
    "(?:we )?(?:can|could)(?: ?not|n't|'t) find (?:(?:the|this|that|a|any) (?:page|url)\\b|/)|" +
    'there is (?:currently )?no (?:such page|text in this page))',
);
const NOTHING_FOR_ADDRESS =
  /\b(?:no (?:results?|pages?|matches)|nothing|(?:not|n't) find|not found|(?:not|n't) exist)\b/;

const plain = (text: string): string => text.toLowerCase().replaceAll('’', "'");

/** Whether a page that was served as any other only says that there is no such page. */
export function isMissingPage(url: string, names: string[], lines: () => string[], length: number): boolean {
  if (length > MOST_TEXT.underHeading) return false;
  const address = plain(unescape(targetOf(url)));
  if (saysNotFound(address) && length > MOST_TEXT.aboutErrors) return false;
  const parts = names.flatMap((name) => plain(name).split(TITLE_DIVIDER));
  if (parts.some((part) => ERROR_NAME.test(part.replace(/[.!]$/, '')))) return true;
  if (length > MOST_TEXT.inSentence) return false;
  const echoes = (line: string): boolean => address.length > 2 && line.includes(address);
  return lines()
    .map(plain)
    .some((line) => ERROR_SENTENCE.test(line) || (echoes(line) && NOTHING_FOR_ADDRESS.test(line)));
}

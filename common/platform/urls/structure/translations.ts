import { originOf, targetOf } from '../normalise.js';

const patterns = new Map<string, { inHost: RegExp; inTarget: RegExp }>();

/**
 * The address without the mark of its page's language, as in `/de/`, `de.example.org`, `index.de.html` or `?lang=de`.
 * Undefined if it has none. Since the mark must fit the page, `/it/` and `/hr/` may well be departments.
 */
export function withoutLanguage(url: string, language: string): string | undefined {
  const code = language.split('-', 1)[0];
  if (code === '' || !url.toLowerCase().includes(code)) return undefined;
  let own = patterns.get(code);
  if (!own) patterns.set(code, (own = patternsFor(code)));
  const [origin, target] = [originOf(url), targetOf(url)];
  const plainTarget = target.replace(own.inTarget, '').replace(/[?&]$/, '') || '/';
  const plain = plainTarget === target ? origin.replace(own.inHost, '') + target : origin + plainTarget;
  return plain === url ? undefined : plain;
}

function patternsFor(code: string): { inHost: RegExp; inTarget: RegExp } {
  const tag = `${code}(?:[-_](?:[a-z]{2}|han[st]|latn|cyrl|\\d{3}))?`;
  const places = [
    `/${tag}(?=[/?]|$)`,
    `[._-]${tag}(?=\\.\\w+$)`,
    `\\.${tag}$`,
    `(?<=[?&])(?:lang|language|locale|hl|uselang)=${tag}(?:&|$)`,
  ];
  return { inHost: new RegExp(`(?<=//)${tag}\\.`, 'i'), inTarget: new RegExp(places.join('|'), 'i') };
}

import { routeOf } from './routes.js';

// These go by name, since a long hexadecimal value is just as often the id of a document.
const TRACKING_PARAMETER =
  /^(?:utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|srsltid|fbclid|msclkid|yclid|twclid|ttclid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|__hs(?:tc|sc|fp)|[pm][kt]m?_(?:campaign|kwd|source|medium))(?:=|$)/i;
const SESSION_PARAMETER = /^(?:jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid|cgisessid)(?:=|$)/i;
// A conference has sessions too, but their ids are short, or made of words.
const LIKELY_SESSION_PARAMETER = /^sess(?:ion)?_?id=(?=.*\d)[a-z\d]{20,}$/i;
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid|sessionid)=[^/;]*|\/\(S\([a-z0-9]{24}\)\)(?=\/)/gi;
const UNRESERVED = /[\w.~-]/;

/** Parses an http or https address, or returns undefined. */
export function parseWebUrl(text: string, base?: string): URL | undefined {
  const url = URL.parse(text, base);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/**
 * The address to fetch and to list: without login, fragment, session id or tracking parameters.
 * Everything else stays as written, since servers can be strict about spelling.
 */
export function cleanUrl(url: URL): string {
  const path = withoutSessionId(url.pathname);
  const kept = url.search === '' ? '' : url.search.slice(1).split('&').filter(isMeaningful).join('&');
  return kept === '' ? url.origin + path : `${url.origin}${path}?${kept}`;
}

export const withoutSessionId = (path: string): string => path.replace(SESSION_IN_PATH, '');

/** A clean URL that keeps its route, if it has one. */
export function cleanPageUrl(url: URL): string {
  return cleanUrl(url) + routeOf(url.hash);
}

function isMeaningful(parameter: string): boolean {
  return !(
    TRACKING_PARAMETER.test(parameter) ||
    SESSION_PARAMETER.test(parameter) ||
    LIKELY_SESSION_PARAMETER.test(parameter)
  );
}

/** What the spellings of one clean URL have in common. It detects repeats, and is never fetched. */
export function urlKey(url: string): string {
  const routeStart = url.indexOf('#');
  if (routeStart >= 0) return urlKey(url.slice(0, routeStart)) + normaliseEscapes(url.slice(routeStart));
  const spelled = normaliseEscapes(url);
  const queryStart = spelled.indexOf('?') + 1;
  if (queryStart === 0) return spelled;
  const parameters = spelled.slice(queryStart).split('&').filter(Boolean);
  // The sort is stable, so that the order of a repeated parameter's values still counts.
  parameters.sort((a, b) => compareText(a.split('=', 1)[0], b.split('=', 1)[0]));
  return parameters.length > 0 ? spelled.slice(0, queryStart) + parameters.join('&') : spelled.slice(0, queryStart - 1);
}

/** Decodes the escapes that RFC 3986 calls needless, and writes the others in capitals. */
export function normaliseEscapes(text: string): string {
  if (!text.includes('%')) return text;
  return text.replace(/%([0-9a-f]{2})?/gi, (escape, hex?: string) => {
    // A bare percent sign could otherwise join decoded digits into a new escape.
    if (hex === undefined) return '%25';
    const character = String.fromCharCode(parseInt(hex, 16));
    return UNRESERVED.test(character) ? character : escape.toUpperCase();
  });
}

/** Orders by code unit, the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Scheme, host and port of a clean URL, without parsing it again. */
export function originOf(url: string): string {
  return url.slice(0, url.indexOf('/', 8));
}

/** Host and port of a clean URL. */
export function hostOf(url: string): string {
  return url.slice(url.indexOf('//') + 2, url.indexOf('/', 8));
}

/** Path, query and route of a clean URL. */
export function targetOf(url: string): string {
  return url.slice(url.indexOf('/', 8));
}

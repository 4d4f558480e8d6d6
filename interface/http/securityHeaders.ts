const LOCKED = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'";

/** On every answer, unless its servlet knows better. */
export const DEFAULT_HEADERS = {
  'Content-Security-Policy': `${LOCKED}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'`,
  'Cache-Control': 'private, no-cache',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // Addresses hold queries, and one holds a token.
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'X-DNS-Prefetch-Control': 'off',
};

/** For a page with crawled markup in it. The sandbox takes its origin away, so that is named beside 'self'. */
export function sandboxPolicy(origin: string): string {
  return `sandbox; ${LOCKED}; style-src 'self' ${origin}; img-src 'self' ${origin}; form-action 'none'`;
}

/** For an image that is opened by itself: an SVG file may hold scripts. */
export const IMAGE_POLICY = `sandbox; ${LOCKED}; style-src 'unsafe-inline'`;

import type { UrlStatus } from '../../common/index.js';

const THEN_REFRESH = 'then run crawl --refresh';

/** By status and detail. The first that matches holds. Where none does, the status's own sentence says what to do. */
const NEXT_STEPS: [status: UrlStatus, detail: RegExp, step: string][] = [
  ['queued', /^/, 'Wait for the crawl to reach it, or refresh this URL on the status page to put it first.'],
  ['duplicate', /^/, `If it should be a result of its own, give it its own text and canonical link, ${THEN_REFRESH}.`],
  ['redirect', /^/, 'Look up the address that it redirects to.'],
  ['sitemap', /^/, 'Nothing needs doing. To read it again, run crawl --refresh.'],
  ['out-of-scope', /log the crawler out/, 'Nothing needs doing.'],
  ['out-of-scope', /exclude/, 'To crawl it, take that pattern out, and run crawl.'],
  ['out-of-scope', /include/, 'To crawl it, add an include pattern that matches it, and run crawl.'],
  ['out-of-scope', /^/, 'To crawl it, name it as a seed, or add it as a site on the status page.'],
  ['too-deep', /^/, 'To crawl it, raise --max-depth, or name it as a seed.'],
  ['nofollow', /your rules/, 'To crawl it, change that rule in the settings file, or name it as a seed.'],
  ['nofollow', /^/, 'To fetch just this page, name it as a seed.'],
  [
    'blocked',
    /^robots\.txt un/,
    'If the site is yours, have its robots.txt answer 200 or 404, or use --ignore-robots with its host.',
  ],
  ['blocked', /^/, 'If the site is yours, change that rule or use --ignore-robots with its host, then run crawl.'],
  ['noindex', /your rules/, `To index it, change that rule in the settings file, ${THEN_REFRESH}.`],
  ['noindex', /^/, `Set that, or take the noindex out of the page, ${THEN_REFRESH}.`],
  [
    'not-html',
    /^(?!.*--types)/,
    'To store PDF, office and text files too, run crawl --refresh with --types all. Other types cannot be searched.',
  ],
  [
    'needs-javascript',
    /^(?!.*--render)/,
    'To have it drawn in a browser first, run crawl --refresh with --render auto.',
  ],
  ['unreadable', /^/, `Publish a copy that opens and has text, as a scan has after OCR, ${THEN_REFRESH}.`],
  ['encrypted', /^/, `Publish a copy without a password, ${THEN_REFRESH}.`],
  ['refused', /address is longer/, 'Raise --max-url-length, or link to a shorter address.'],
  ['refused', /sitemap/, 'Check the sitemap, and list its pages in fewer or smaller ones.'],
  ['refused', /larger than/, `Raise --max-page-size, ${THEN_REFRESH}.`],
  ['refused', /^/, `Raise that limit or mend the page, ${THEN_REFRESH}.`],
  [
    'gone',
    /^/,
    `Mend the links to it, which the status page lists. If it should be there, put it back, ${THEN_REFRESH}.`,
  ],
  [
    'failed',
    /^HTTP 40[13]|login|sign.in/i,
    'Give or renew the site\'s login under "sites" in the settings file, then run crawl.',
  ],
  ['failed', /certificate/i, "Mend the site's certificate, or name its authority with --ca, then run crawl."],
  ['failed', /private address/, 'If that address is meant, name its host as a seed or use --allow-private.'],
  ['failed', /^timed out/, 'If the site is only slow, raise --timeout, then run crawl.'],
  ['failed', /^/, 'Check that it opens in a browser, then run crawl.'],
];

export const REFRESH_IF_CHANGED =
  'Nothing needs doing. If the page has changed, refresh it on the status page, or run crawl --refresh.';

/** The sentence that ends an answer of `why`, if it needs one. */
export function nextStep({ status, detail = '' }: { status: UrlStatus; detail?: string }): string[] {
  return NEXT_STEPS.filter(([own, pattern]) => own === status && pattern.test(detail))
    .slice(0, 1)
    .map(([, , step]) => step);
}

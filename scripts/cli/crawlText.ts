import { type CrawlProgress, DowserError, TYPE_GROUPS, type UrlStatus } from '../../common/index.js';
import type {
  CrawlPlan,
  CrawlSummary,
  FailedLogin,
  HeldBack,
  Seed,
  Skipped,
  StoppedFamily,
} from '../../crawler/index.js';
import { formatBytes, formatCommand, formatCount, formatNumber } from './format.js';
import { remedyFor } from '../app/remedies.js';

const MAX_LISTED = 10;
const MAX_URL_SHOWN = 120;
/** Every crawl has URLs like these, so they do not tell why one has no page. */
const SIDE_EFFECTS: readonly UrlStatus[] = ['out-of-scope', 'redirect', 'duplicate', 'nofollow'];

export const STATUS_LABELS: Record<UrlStatus, string> = {
  queued: 'queued',
  stored: 'stored',
  duplicate: 'duplicate',
  redirect: 'redirected',
  sitemap: 'sitemap',
  'out-of-scope': 'out of scope',
  'too-deep': 'too deep',
  nofollow: 'nofollow',
  trap: 'crawler trap',
  blocked: 'blocked by robots.txt',
  noindex: 'noindex',
  'not-html': 'not HTML',
  unreadable: 'unreadable',
  encrypted: 'encrypted',
  'needs-javascript': 'empty without JavaScript',
  refused: 'past a limit',
  gone: 'not found',
  failed: 'failed',
  removed: 'removed',
};

const shorten = (url: string): string => (url.length > MAX_URL_SHOWN ? `${url.slice(0, MAX_URL_SHOWN)}...` : url);

function firstFew(lines: string[]): string[] {
  return lines.length > MAX_LISTED
    ? [...lines.slice(0, MAX_LISTED), `  and ${formatNumber(lines.length - MAX_LISTED)} more`]
    : lines;
}

export function describePlan({
  seeds,
  include,
  exclude,
  maxDepth,
  removals,
  types,
  render = 'never',
  renderByHost = {},
}: CrawlPlan): string[] {
  const describeSeed = ({ url, scope, folder, mirror, joined }: Seed): string => {
    const source = folder ?? mirror?.source;
    return `  ${url} (scope ${scope}${source ? `, read from ${source}` : ''}${joined ? `, where ${joined.from} redirects` : ''})`;
  };
  return [
    `Seeds:${seeds.length === 0 ? ' none' : ''}`,
    ...firstFew(seeds.map(describeSeed)),
    ...(include.length > 0 ? [`Include: ${include.join(' ')}`] : []),
    ...(exclude.length > 0 ? [`Exclude: ${exclude.join(' ')}`] : []),
    ...(maxDepth === undefined ? [] : [`Depth: at most ${maxDepth}`]),
    ...(types && types.length > 1 ? [`Types: ${types.join(', ')}`] : []),
    ...(render === 'never' ? [] : [`Render: ${render}`]),
    ...firstFew(Object.entries(renderByHost).map(([host, mode]) => `Render on ${host}: ${mode}`)),
    ...(removals.length > 0
      ? [`Kept out by remove: ${formatCount(removals.length, 'URL, prefix or host', 'URLs, prefixes or hosts')}`]
      : []),
  ];
}

export function describeProgress(progress: CrawlProgress): string[] {
  const { pages, pagesPerSecond, queued, hosts, errors, bytes, latencyMs, memoryBytes } = progress;
  return [
    `${formatCount(pages, 'page')}, ${formatNumber(pagesPerSecond)} pages/s, ${formatNumber(queued)} queued, ${formatCount(hosts, 'host')}`,
    `${formatCount(errors, 'error')}, ${formatBytes(bytes)} fetched, ${formatNumber(latencyMs)} ms latency, ${formatBytes(memoryBytes)} memory`,
  ];
}

export function describeSkipped(skipped: readonly Skipped[]): string[] {
  const width = Math.max(...skipped.map(({ count }) => formatNumber(count).length));
  const lines = skipped.flatMap(({ status, count, examples }) => [
    `  ${formatNumber(count).padStart(width)} ${STATUS_LABELS[status]}`,
    ...examples.map(
      ({ url, detail }) =>
        `  ${' '.repeat(width)}   ${shorten(url)} ${/^https?:/.test(detail) ? `-> ${shorten(detail)}` : `(${detail})`}`,
    ),
  ]);
  return lines.length > 0 ? ['Skipped, with examples:', ...lines, ...skipped.flatMap(describePassedOver)] : [];
}

function describePassedOver({ passedOver = {} }: Skipped): string[] {
  const groups = TYPE_GROUPS.filter((group) => passedOver[group]);
  if (groups.length === 0) return [];
  const counts = groups.map((group) => formatCount(passedOver[group] ?? 0, `${group === 'pdf' ? 'PDF' : group} file`));
  const choice = groups.length < TYPE_GROUPS.length - 1 ? `, or add ${groups.join(',')} to --types` : '';
  return [`Passed over: ${counts.join(', ')}. To store such files, run the same command with --types all${choice}.`];
}

function describeStopped(families: readonly StoppedFamily[]): string[] {
  if (families.length === 0) return [];
  return [
    'Families of URLs that were sampled, gave nothing new, and were stopped:',
    ...firstFew(
      families.map(
        ({ host, pattern, urls, match }) =>
          `  ${shorten(pattern)} on ${host}: ${formatCount(urls, 'URL')}; match ${JSON.stringify(match)}`,
      ),
    ),
    'To crawl one after all, add { "match": its match, "follow": true } to "rules" in the settings file. --json lists them all.',
  ];
}

export function describeSummary(summary: CrawlSummary, maxPages: number): string[] {
  const { pages, added, queued, requests, bytes, seconds, end, failedSeeds, turnedPrivate } = summary;
  const left = formatCount(queued, 'URL is', 'URLs are');
  const endings = {
    finished: [],
    'page-limit': [
      `Stopped at the limit of ${formatCount(maxPages, 'page')}; ${left} still queued. To go on, run the same command with a higher --max-pages, or 0 for no limit.`,
    ],
    'host-budget': [
      `${left} still queued on hosts that have used up their budget. To go on, run the same command with a higher --budget, or 0 for none.`,
    ],
    stopped: [`Stopped; ${left} still queued. Run the same command to go on.`],
  };
  return [
    `The store holds ${formatCount(pages, 'page')} (${added < 0 ? '-' : '+'}${formatNumber(Math.abs(added))}), after ${formatCount(requests, 'request')} and ${formatBytes(bytes)} in ${formatNumber(seconds)} s.`,
    ...(turnedPrivate > 0
      ? [
          `${formatCount(turnedPrivate, 'page now asks', 'pages now ask')} for a login. Only token holders find such a page, until the site opens it again.`,
        ]
      : []),
    ...describeSkipped(summary.skipped),
    ...describeStopped(summary.stoppedFamilies),
    ...firstFew(
      summary.taggedSites.map(
        ({ host, urls, pages: stored }) =>
          `Robots tags (noindex, nofollow) keep out most of ${host}: ${formatCount(urls, 'URL')}, against ${formatCount(stored, 'page')} stored. If the site is yours, put "sites": { "${host}": { "ignoreRobotsTags": true } } in the settings file, and crawl again.`,
      ),
    ),
    ...(failedSeeds.length > 0
      ? [
          'Seeds that failed:',
          ...firstFew(
            failedSeeds.map(
              ({ url, reason }) =>
                `  ${url} (${reason})${summary.seedsFailed && failedSeeds.length === 1 ? '' : `. ${remedyFor(reason)}`}`,
            ),
          ),
        ]
      : []),
    ...endings[end],
  ];
}

export function ownSiteHint(command: string): string {
  return `This is Dowser's own manual. To search a site of your own, run: ${formatCommand(command, 'https://example.org')}`;
}

/** Why a crawl counts as failed, if it does. */
export function crawlFailure(summary: CrawlSummary): DowserError | undefined {
  const { pages, end, seedsFailed, failedSeeds, skipped, heldBack, failedLogins } = summary;
  if (failedLogins.length > 0) return new DowserError(describeFailedLogins(failedLogins));
  if (heldBack.length > 0) return new DowserError(describeHeldBack(heldBack));
  if (seedsFailed) {
    const [{ url, reason }] = failedSeeds;
    const subject =
      failedSeeds.length > 1
        ? `All ${failedSeeds.length} seeds failed, the first being ${url}`
        : `The seed ${url} failed`;
    return new DowserError(`${subject}: ${reason}. ${remedyFor(reason)}`);
  }
  const unreached = summary.revisitsFailed ? skipped.find(({ status }) => status === 'failed')?.examples[0] : undefined;
  if (unreached)
    return new DowserError(
      `The refresh reached no page (${unreached.url}: ${unreached.detail}). ${remedyFor(unreached.detail)}`,
    );
  if (pages > 0 || end === 'stopped') return undefined;
  // A page that says noindex is no failed seed, since its links are followed.
  const example = (
    skipped.find(({ status }) => status === 'noindex') ??
    skipped.find(({ status }) => !SIDE_EFFECTS.includes(status)) ??
    skipped.at(0)
  )?.examples[0];
  const cause = example ? `${example.url}: ${example.detail}` : 'the seeds lead to no HTML page';
  return new DowserError(`No page was stored (${cause}). ${remedyFor(example?.detail ?? '')}`);
}

function describeFailedLogins(failed: FailedLogin[]): string {
  const unsigned = failed.find(({ reason }) => reason !== undefined);
  if (unsigned)
    return `At ${unsigned.host}, ${unsigned.reason}. It was not tried again. Check login.form under "sites" in the settings file, and run the same command again.`;
  const sites = failed.slice(0, 3).map(({ host, urls }) => `${host} (${formatCount(urls, 'URL')} refused)`);
  return `The login has expired, or is wrong, for ${sites.join(', ')}. Renew it under "sites" in the settings file, and run the same command again to fetch them.`;
}

const CONFIRM_REMOVALS = 'They are kept. If they should go, run the same command with --confirm-removals.';

const HELD_BACK: Record<HeldBack['reason'], { what: string; remedy: string }> = {
  'large-share': { what: 'would be dropped', remedy: CONFIRM_REMOVALS },
  'one-answer': { what: 'now give a login or error page', remedy: CONFIRM_REMOVALS },
  login: {
    what: 'now ask for a login',
    remedy:
      'Those are kept, for token holders only. To keep them fresh, give a login under "sites" in the settings file.',
  },
  blocked: {
    what: 'were refused, and so was robots.txt',
    remedy:
      'The site is probably blocking the crawler, so nothing was changed. If it has gone behind a login, give one under "sites", or make its pages private with --confirm-removals.',
  },
};

function describeHeldBack(heldBack: HeldBack[]): string {
  const shown = heldBack.slice(0, 3).map((held) => ({ ...held, ...HELD_BACK[held.reason] }));
  const sites = shown.map(
    ({ host, pages, of, what }) => `${formatNumber(pages)} of ${formatCount(of, 'page')} on ${host} ${what}`,
  );
  return `The refresh held back: ${sites.join('; ')}. ${[...new Set(shown.map(({ remedy }) => remedy))].join(' ')}`;
}

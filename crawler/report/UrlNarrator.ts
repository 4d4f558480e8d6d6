import {
  cleanPageUrl,
  type OutcomeEntry,
  type UrlHistory,
  urlKey,
  type UrlStatus,
  type UrlStory,
  withoutRoute,
} from '../../common/index.js';
import type { CrawlBackend } from '../state/StateStore.js';
import { readAddress, withOtherSlash } from '../frontier/urls/addresses.js';
import { EMPTY_PLAN } from '../state/CrawlPlan.js';
import { removesPage } from '../state/Proposal.js';
import { familyOf } from '../frontier/families/Family.js';
import { RULED_OUT } from '../frontier/scope/OwnerRules.js';
import { ScopeRules } from '../frontier/scope/ScopeRules.js';
import { sitemapKey } from '../state/UrlState.js';
import { wasDenied } from '../pipeline/parse/signIn.js';
import { nextStep, REFRESH_IF_CHANGED } from './nextStep.js';

const MAX_ALIASES_TOLD = 4;
const OVERRULE_TAGS = 'On a site of your own, ignoreRobotsTags under "sites" overrules such marks.';

/** Says how a stored page stands in the index. */
export type IndexTeller = (
  key: string,
  sequence: number,
) => Promise<{ isIndexed: boolean; isCurrent?: boolean; story: string[] }>;

const SENTENCES: Record<UrlStatus, (detail: string, url: string) => string> = {
  queued: () => 'It is queued, and has not been fetched yet.',
  stored: () => 'It was fetched, and had not changed.',
  duplicate: (url) => `It is a duplicate of ${url}, and the content is stored only there.`,
  redirect: (url) => `It redirects to ${url}.`,
  sitemap: (detail) => `It was read as a sitemap: ${detail}.`,
  'out-of-scope': (detail) => `It is out of scope: ${detail}.`,
  'too-deep': (detail) => `It is out of scope: ${detail}.`,
  nofollow: (detail) => `It was not fetched: ${detail}.${detail.includes('your rules') ? '' : ` ${OVERRULE_TAGS}`}`,
  trap: (detail, url) =>
    `It was not fetched, because it looks like part of a crawler trap: ${detail}. If it is not, add { "match": ${JSON.stringify(familyOf(url).match)}, "follow": true } to "rules" in the settings file, or raise --trap-limit.`,
  blocked: (detail) => `It is blocked by robots.txt: ${detail}.`,
  noindex: (detail) =>
    detail === RULED_OUT.detail
      ? `It is not indexed: ${detail}.`
      : `It asks not to be indexed: ${detail}. ${OVERRULE_TAGS}`,
  'not-html': (detail) => `It is not HTML: ${detail}.`,
  unreadable: (detail) => `It gave nothing to index: ${detail}.`,
  encrypted: (detail) => `It gave nothing to index: ${detail}.`,
  'needs-javascript': (detail) => `It gave nothing to index: ${detail}.`,
  refused: (detail) => `It is past a limit: ${detail}.`,
  gone: (detail) => `It is gone: the server answered ${detail}.`,
  failed: (detail) => `Fetching it failed (${detail}). The next crawl tries again.`,
  removed: (detail) => `It is kept out because ${detail}. To let it back in, run remove with --undo.`,
};

/** Tells what became of a URL, from the page store and the status, and so also during a crawl. */
export class UrlNarrator {
  constructor(
    private readonly backend: CrawlBackend,
    private readonly tellIndex: IndexTeller,
  ) {}

  async tell(typedUrl: string): Promise<UrlStory> {
    const { status, plan = EMPTY_PLAN } = (await this.backend.readStatus()) ?? {};
    const rules = new ScopeRules(plan);
    const typed = rules.seeds.listedUrl(cleanPageUrl(readAddress(typedUrl, 'why').url));
    const spellings = [...nearSpellings(typed), withoutRoute(typed)];
    const histories = await this.backend.pages.histories(
      spellings.flatMap((url) => [urlKey(url), sitemapKey(urlKey(url))]),
    );
    const historyOf = (url: string): UrlHistory | undefined =>
      histories.get(urlKey(url)) ?? histories.get(sitemapKey(urlKey(url)));
    const url = spellings.find(historyOf) ?? typed;
    const history = historyOf(url);
    if (!history) return tellUnknown(url, rules);

    const { status: ownStatus, story } = await this.tellKnown(urlKey(url), history, 0);
    const origin = rules.seeds.seedWithKey(urlKey(url))
      ? ['It is a seed.']
      : history.from
        ? [`It was found through ${history.from}.`]
        : [];
    const respelled = url === typed ? [] : [`The crawl knows it as ${url}.`];
    if (ownStatus === 'queued' && !status?.running)
      story.splice(
        -1,
        1,
        'No crawl is running. Run crawl again, with a higher --max-pages if it stopped at the limit.',
      );
    return { url, status: ownStatus, story: [...respelled, ...origin, ...story] };
  }

  private async tellKnown(
    key: string,
    { page, target, outcome }: UrlHistory,
    aliasesTold: number,
  ): Promise<Omit<UrlStory, 'url'>> {
    if (page) {
      const { isIndexed, isCurrent, story } = await this.tellIndex(key, page.sequence);
      const stored = `It was fetched and stored on ${formatTime(page.header.fetchedAt)}${page.header.private ? ', and only token holders find it' : ''}.`;
      const revisit = tellRevisit(page.header.private === true, outcome);
      return {
        status: isIndexed ? 'indexed' : 'stored',
        story: [stored, ...story, ...(revisit.length > 0 || !isCurrent ? revisit : [REFRESH_IF_CHANGED])],
      };
    }
    const story = outcome ? [SENTENCES[outcome.status](outcome.detail ?? '', key)] : [];
    const next =
      target !== undefined && aliasesTold < MAX_ALIASES_TOLD
        ? (await this.backend.pages.histories([target])).get(target)
        : undefined;
    if (target !== undefined && next)
      story.push(`As for ${target}:`, ...(await this.tellKnown(target, next, aliasesTold + 1)).story);
    else if (outcome) story.push(...nextStep(outcome));
    return { status: outcome?.status ?? 'unknown', story };
  }
}

function tellRevisit(isPrivate: boolean, outcome?: OutcomeEntry): string[] {
  if (!outcome || outcome.status === 'stored' || outcome.status === 'queued') return [];
  const awaitsReview = removesPage(outcome.status) || outcome.status === 'redirect' || outcome.status === 'duplicate';
  return [
    `It was visited again on ${formatTime(outcome.at)}. ${SENTENCES[outcome.status](outcome.detail ?? '', outcome.key)}`,
    awaitsReview
      ? 'The stored copy stays until the refresh ends or, if that holds it back, until crawl is run with --confirm-removals.'
      : wasDenied(outcome) && isPrivate
        ? 'The stored copy is kept, and is public again once the site shows the page without a login.'
        : 'The stored copy is kept.',
    ...nextStep(outcome),
  ];
}

function tellUnknown(url: string, rules: ScopeRules): UrlStory {
  const verdict = rules.objection({ url, depth: 0 });
  const never = 'It was never linked from a crawled page, nor listed in a sitemap.';
  if (verdict)
    return {
      url,
      status: verdict.status,
      story: [never, SENTENCES[verdict.status](verdict.detail, url), ...nextStep(verdict)],
    };
  return { url, status: 'unknown', story: [never, 'It is in scope: link to it, or name it as a seed.'] };
}

/** People leave out or add the scheme's s and the final slash. */
function nearSpellings(url: string): string[] {
  return [url, withOtherSlash(url)].flatMap((spelling) => [
    spelling,
    spelling.replace(/^https?/, (scheme) => (scheme === 'http' ? 'https' : 'http')),
  ]);
}

const formatTime = (time: number): string => `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

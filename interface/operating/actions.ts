import type { Edits, Operations } from '../../common/index.js';
import { MAX_QUERY_LENGTH } from '../../ranker/index.js';
import type { Searcher } from '../config/dependencies.js';
import { badParameter } from '../http/HttpError.js';
import type { Links } from '../http/Links.js';
import type { Parameters } from '../http/Parameters.js';

/** What an action can come to. A page is told only the name, so that no link can put words on it. */
export const OUTCOMES = {
  'site-added': 'The site is added to the crawl.',
  paused: 'The crawl is paused. Searches go on.',
  resumed: 'The crawl is no longer paused.',
  refreshing: 'A refresh of everything is ordered.',
  revisiting: 'The page will be fetched first.',
  continuing: 'The crawl will go on, and try again what has failed.',
  confirmed: 'The changes that were held back will be carried out.',
  removed: 'It is removed, and no crawl will bring it back. Undo that under “Removed”.',
  removing: 'It is removed from the store, and leaves the results when the indexer has caught up.',
  'kept-out': 'No stored page matched. No crawl will store one there; undo that under “Removed”.',
  restored: 'It is no longer kept out, and the next round of the crawl fetches it.',
  saved: 'Saved.',
  'saved-unindexed': 'Saved, but that page is not in the index, so no search finds it yet. Check its address.',
  deleted: 'Deleted.',
};

export type Outcome = keyof typeof OUTCOMES;

/** What a page says after the action that led to it. */
export function toldOutcome(parameters: Parameters): string | undefined {
  const done = parameters.text('done') ?? '';
  return Object.hasOwn(OUTCOMES, done) ? OUTCOMES[done as Outcome] : undefined;
}

/** One thing that the operator can do, from a form or through the API. */
export interface Action {
  name: string;
  fields: string[];
  run(given: Parameters, links: Links): Promise<Outcome>;
}

export function operatorActions(operations: Operations, searcher: Searcher): Action[] {
  const storedUrl = async (url: string, links: Links): Promise<string> =>
    links.stored(url, (await searcher.state(true).catch(() => undefined))?.isManual ?? false);
  const plain = (name: string, work: () => Promise<void>, outcome: Outcome): Action => ({
    name,
    fields: [],
    run: () => work().then(() => outcome),
  });
  const onUrl = (name: string, work: (url: string) => Promise<Outcome>): Action => ({
    name,
    fields: ['url'],
    run: async (given, links) => work(await storedUrl(filled(given, 'url'), links)),
  });
  const onQueryPage = (list: Exclude<keyof Edits, 'synonyms'>): Action => ({
    name: list,
    fields: ['query', 'url', 'remove'],
    async run(given, links) {
      const [query, url] = [filled(given, 'query').replace(/\s+/g, ' '), await storedUrl(given.webUrl('url'), links)];
      if (!hasWord(query)) throw badParameter('query', 'must have a word');
      const isRemoval = given.flag('remove') ?? false;
      await operations.edit(list, { query, url }, isRemoval);
      if (isRemoval) return 'deleted';
      return (await searcher.page(url, true).catch(() => undefined)) ? 'saved' : 'saved-unindexed';
    },
  });
  const revisit = onUrl('refresh', (url) => operations.refresh(url).then(() => 'revisiting'));
  return [
    {
      name: 'sites',
      fields: ['url'],
      run: (given) => operations.addSite(filled(given, 'url')).then(() => 'site-added'),
    },
    plain('pause', () => operations.setPaused(true), 'paused'),
    plain('resume', () => operations.setPaused(false), 'resumed'),
    plain('continue', () => operations.carryOn(), 'continuing'),
    plain('confirm-removals', () => operations.confirmRemovals(), 'confirmed'),
    {
      ...revisit,
      run: (given, links) =>
        given.names.includes('url') ? revisit.run(given, links) : operations.refresh().then(() => 'refreshing'),
    },
    onUrl('remove', async (url) => {
      const { removed, isPurged } = await operations.remove(url);
      return removed === 0 ? 'kept-out' : isPurged ? 'removed' : 'removing';
    }),
    onUrl('restore', (url) => operations.restore(url).then(() => 'restored')),
    onQueryPage('pins'),
    onQueryPage('judged'),
    {
      name: 'synonyms',
      fields: ['words', 'remove'],
      async run(given) {
        const words = [
          ...new Set(
            filled(given, 'words')
              .split(/[,，、\n]/)
              .map((word) => word.trim()),
          ),
        ].filter(hasWord);
        if (words.length < 2)
          throw badParameter('words', 'must be two or more, with commas between, such as "k8s, kubernetes"');
        const isRemoval = given.flag('remove') ?? false;
        await operations.edit('synonyms', words, isRemoval);
        return isRemoval ? 'deleted' : 'saved';
      },
    },
  ];
}

const hasWord = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

function filled(given: Parameters, name: string): string {
  const text = given.requiredText(name).trim();
  if (text === '') throw badParameter(name, 'is empty');
  if (text.length > MAX_QUERY_LENGTH) throw badParameter(name, `has more than ${MAX_QUERY_LENGTH} characters`);
  return text;
}

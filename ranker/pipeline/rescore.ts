import type { IndexQuery } from '../retrieval/SearchIndex.js';
import { longDocumentShare } from '../scoring/longDocuments.js';
import { SectionScorer, sectionWeight } from '../scoring/SectionScorer.js';
import { addFeedback } from './addFeedback.js';
import { adjust, bestFirst, withScore } from './adjust.js';
import type { Hit, Search } from './Search.js';

/** It is the same for every page of results, so that paging neither repeats nor skips one. */
const WINDOW = 50;

/** How many of the best candidates are rescored. None are where scores do not give the order. */
export function rescoreWindow(query: IndexQuery, search: Search): number {
  return search.request.sort === 'date' ? 0 : Math.max(signalWindow(search), sectionWindow(query, search));
}

const signalWindow = ({ signals }: Search): number => (signals.length > 0 ? WINDOW : 0);

function sectionWindow(query: IndexQuery, { weights: { sections } }: Search): number {
  if (sectionWeight(query, sections) === 0) return sections.window.word;
  return query.isSentence ? sections.window.sentence : sections.window.words;
}

/** Adds their best sections and the ranking signals to the best candidates, and orders those anew. The others follow as they were. */
export async function rescore(hits: Hit[], query: IndexQuery, search: Search): Promise<Hit[]> {
  if (rescoreWindow(query, search) === 0) return hits;
  return addSignals(await addSections(hits, query, search), query, search);
}

async function addSections(hits: Hit[], query: IndexQuery, search: Search): Promise<Hit[]> {
  const { context, weights, request } = search;
  const window = hits.slice(0, sectionWindow(query, search));
  if (window.length === 0) return hits;
  const fetched = await context.fetch(window, query, { wantsText: true });
  const pages = fetched.filter((page) => page !== undefined);
  const scorer = new SectionScorer(
    query,
    pages.map(({ text }) => text).filter((text) => text !== undefined),
    weights,
  );
  const present = window.filter((_, at) => fetched[at]);
  const gains = pages.map((page) => scorer.score(page));
  const rescored = inStepWithSections(present, gains).map((hit, at) => {
    const added = gains[at];
    const sections = request.explain ? scorer.explain(pages[at]) : undefined;
    const raised = withScore(hit, hit.score + added);
    raised.retrievalScore = present[at].score;
    raised.sections = sections;
    const scored = adjust(raised, "owner's boost", hit.score + added * (hit.boost ?? 1));
    return adjust(scored, 'long document', scored.score * longDocumentShare(pages[at], weights.longDocuments));
  });
  // A short page has few words for its subject, and so may lack the query's. Among long pages feedback only drifts.
  const shortShare = query.isSentence ? 1 - scorer.longShare / weights.feedback.longShare : 0;
  return [...bestFirst(await addFeedback(rescored, pages, shortShare, search)), ...hits.slice(window.length)];
}

/** Meaning is a share of the best score by words. Sections raise that several times over, but only among long pages. */
function inStepWithSections(hits: Hit[], gains: number[]): Hit[] {
  if (!hits.some(({ meaning }) => meaning)) return hits;
  const byWords = Math.max(...hits.map(({ score, meaning }) => score - (meaning?.score ?? 0)));
  const growth = Math.max(...gains) / (byWords || Infinity);
  return hits.map((hit) => {
    if (!hit.meaning) return hit;
    const { score, mark } = hit.meaning;
    return adjust({ ...hit, meaning: { score: score * (1 + growth), mark } }, 'meaning', hit.score + score * growth);
  });
}

async function addSignals(hits: Hit[], query: IndexQuery, search: Search): Promise<Hit[]> {
  const { context, signals } = search;
  const best = hits.slice(0, signalWindow(search));
  if (best.length === 0) return hits;
  const pages = await context.fetch(best, query, { wantsText: signals.some(({ readsText }) => readsText) });
  const rescored = best.flatMap((hit, at): Hit[] => {
    const page = pages[at];
    if (!page) return [];
    const added = signals.map((signal) => ({ name: signal.name, score: signal.score(page, hit.score, query) }));
    return [{ ...hit, signals: added, score: added.reduce((sum, { score }) => sum + score, hit.score) }];
  });
  return [...bestFirst(rescored), ...hits.slice(best.length)];
}

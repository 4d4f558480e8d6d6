import { WEIGHTS, type Weights } from '../../../../ranker/index.js';

const SWITCHES: Record<string, (weights: Weights) => void> = {
  'exact form': (weights) => (weights.exactForm = 0),
  proximity: (weights) => (weights.proximity.weight = 0),
  'defined terms': (weights) => (weights.fields.definitions.weight = 0),
  emphasis: (weights) => (weights.fields.emphasis.weight = 0),
  'identifier parts': (weights) => (weights.query.identifierPart = 0),
  'URL words': (weights) => (weights.fields.url.weight = 0),
  'link text': (weights) => (weights.linkText.weight = 0),
  'whole names': (weights) => (weights.wholeName.weight = 0),
  PageRank: (weights) => (weights.pageRank.weight = weights.sections.pageRank = 0),
  sections: (weights) => (weights.sections = { ...weights.sections, byWords: [0], sentence: 0 }),
  'strong partial matches': (weights) => (weights.partialMatches.margin = Infinity),
  feedback: (weights) => (weights.feedback.weight = 0),
};

/** BM25F alone, then with each signal added in turn. The last is the default. */
export function signalSteps(): { name: string; weights: Weights }[] {
  const names = Object.keys(SWITCHES);
  return ['BM25F on stems', ...names.map((name) => `+ ${name}`)].map((name, step) => {
    const weights = structuredClone(WEIGHTS);
    for (const later of names.slice(step)) SWITCHES[later](weights);
    return { name, weights };
  });
}

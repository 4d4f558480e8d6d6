import { randomNumbers } from './searching.js';

const DIMENSIONS = 64;
const TOPICS = [
  ['maternity', 'parental', 'baby', 'childbirth'],
  ['slow', 'faster', 'performance', 'tuning'],
  ['otter', 'beaver', 'river'],
];

function directionOf(seed) {
  const random = randomNumbers(seed);
  random();
  return Float32Array.from({ length: DIMENSIONS }, () => (random() < 0.5 ? -1 : 1));
}

/** Stands in for a real model, with no download: a text's vector is the sum of its topics', or else one of no topic. */
export function toyVector(text, model = 'toy/one') {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const topics = words.map((word) => TOPICS.findIndex((topic) => topic.includes(word))).filter((topic) => topic >= 0);
  const sum = new Float32Array(DIMENSIONS);
  for (const topic of topics.length > 0 ? topics : [TOPICS.length])
    directionOf((topic + 1) * 7919 + model.length * 104_729).forEach((value, at) => (sum[at] += value));
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

/** `embedded` gets each text that the model is run on. `beforeEach` may wait, or throw. */
export function toyModels() {
  const models = {
    embedded: [],
    beforeEach: () => {},
    pin: async (name) => ({
      name,
      revision: 'r',
      weights: 'w',
      checksums: { w: name },
      card: {},
      dimensions: DIMENSIONS,
    }),
    open: async ({ name }) => ({
      async embed(text) {
        if (text === 'test') return toyVector(text, name);
        await models.beforeEach(text);
        models.embedded.push(text);
        return toyVector(text, name);
      },
      close: async () => {},
    }),
  };
  return models;
}

export const toyEncoder = {
  encode: async (text, { name }) => ({ vector: toyVector(text, name), unrelated: 0.2, isNonsense: /^zx/.test(text) }),
  close() {},
};

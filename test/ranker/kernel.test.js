import { expect } from 'chai';
import fc from 'fast-check';
import { BODY, FIELD_COUNT, POSITION_BITS } from '#dist/indexer/index.js';
import { KernelMemory } from '#dist/ranker/embedded/kernel/KernelMemory.js';
import { WEIGHTS } from '#dist/ranker/index.js';
import { fieldModels, saturate } from '#dist/ranker/scoring/FieldModel.js';
import { encodePostings } from '../support/postings.js';
import { randomNumbers } from '../support/searching.js';

const MODEL = fieldModels(WEIGHTS, new Array(FIELD_COUNT).fill(40), 10).text;
const [WINDOW, NEARNESS] = [5, 0.125];
const fieldOf = (place) => place >> POSITION_BITS;

/** Generated terms in a kernel, each beside the plain map from its documents to their places. */
function generate({ seed, fileDocs, share, mostPlaces, positionBits, isCacheFull }) {
  const random = randomNumbers(seed);
  const below = (count) => Math.floor(random() * count);
  const memory = new KernelMemory(fileDocs, () => stem.set);
  const { kernel } = memory;
  const bytes = kernel.bitmapBytes(fileDocs);
  const lengths = Uint8Array.from({ length: fileDocs * FIELD_COUNT }, () => below(120));
  const [model, lengthsAt] = [kernel.openModel(memory.put(MODEL.numbers), BODY), memory.put(lengths)];

  const randomDocs = () => {
    const docs = new Map();
    for (let doc = 0; doc < fileDocs; doc++) {
      if (random() > share && docs.size > 0) continue;
      const field = random() < 0.5 ? () => BODY : () => below(FIELD_COUNT);
      const place = () => (field() << POSITION_BITS) + below(2 ** below(positionBits + 1));
      docs.set(doc, Int32Array.from(new Set(Array.from({ length: 1 + below(mostPlaces) }, place))).sort());
    }
    return docs;
  };
  const open = (docs, shared = new Set()) => {
    const postings = [...docs].map(([doc, places]) => ({ doc, places, sharesPlaces: shared.has(doc) }));
    const { file, entry } = encodePostings(postings, fileDocs);
    const source = { readBriefly: (offset, length) => file.subarray(offset, offset + length) };
    const set = kernel.openSet(1, false, 0, model, lengthsAt, FIELD_COUNT, bytes);
    kernel.putList(set, 0, memory.openList(source, fileDocs, entry));
    return { set, docs };
  };
  const stem = open(randomDocs());
  const formDocs = randomDocs();
  const shared = new Set([...formDocs.keys()].filter((doc) => stem.docs.has(doc) && random() < 0.3));
  for (const doc of shared) formDocs.set(doc, stem.docs.get(doc));
  const terms = [stem, open(formDocs, shared), open(randomDocs())];
  if (isCacheFull) kernel.limitCache(0);
  kernel.startSearch();

  const weighted = (doc, counts) =>
    counts.reduce(
      (sum, count, field) => sum + MODEL.fieldFrequency(field, count, lengths[doc * FIELD_COUNT + field]),
      0,
    );
  const frequency = ({ docs }, doc) => {
    const counts = new Array(FIELD_COUNT).fill(0);
    for (const place of docs.get(doc) ?? []) counts[fieldOf(place)]++;
    return Math.fround(weighted(doc, counts));
  };
  const placesAt = (address) => {
    const start = memory.numbers[(address >> 2) + 1] >> 2;
    return memory.numbers.slice(start, start + memory.numbers[address >> 2]).join();
  };
  /** Mostly a few steps forwards, and now and then anywhere. */
  function* walk(steps) {
    for (let doc = 0; steps-- > 0;) yield (doc = (doc + below(random() < 0.8 ? 4 : fileDocs)) % fileDocs);
  }
  return { memory, kernel, bytes, terms, random, weighted, frequency, placesAt, walk };
}

function forAll(positionBits, check) {
  const shapes = fc.record({
    seed: fc.nat(),
    fileDocs: fc.constantFrom(1, 32, 33, 64, 65, 129, 700),
    share: fc.constantFrom(0.02, 0.1, 0.5, 1),
    mostPlaces: fc.constantFrom(1, 3, 30, 200),
    positionBits: fc.constantFrom(...positionBits),
  });
  fc.assert(fc.property(shapes, check), { seed: 3, numRuns: 50 });
}

/** Gives the memory that the reading took. */
function expectRoundTrip(shape) {
  const { kernel, terms, frequency, placesAt, walk } = generate(shape);
  const before = kernel.usedBytes();
  for (const doc of walk(100)) {
    for (const term of terms) {
      const places = term.docs.get(doc);
      expect(kernel.hasDoc(term.set, doc)).to.equal(Number(places !== undefined));
      expect(kernel.frequencyOf(term.set, doc)).to.equal(frequency(term, doc));
      if (!places) continue;
      expect(kernel.fieldsOf(term.set, doc)).to.equal(places.reduce((mask, place) => mask | (1 << fieldOf(place)), 0));
      expect(placesAt(kernel.placesOf(term.set, doc))).to.equal(places.join());
    }
  }
  return kernel.usedBytes() - before;
}

describe('the search kernel', () => {
  it('gives back the pages, counts and places of a term in any order, sparse or dense', () => {
    forAll([9, 16, POSITION_BITS], (shape) => void expectRoundTrip(shape));
  });

  it('reads positions that fill several windows, and keeps just one of those once its cache is full', () => {
    const shape = { seed: 1, fileDocs: 1000, share: 1, mostPlaces: 400, positionBits: POSITION_BITS };
    expect(expectRoundTrip({ ...shape, isCacheFull: true })).to.be.below(expectRoundTrip(shape) / 2);
  });

  it('finds the ends of a phrase as a plain search does', () => {
    forAll([4, 8], (shape) => {
      const { kernel, terms, random, placesAt, walk } = generate(shape);
      const words = Array.from({ length: 1 + random() * 4 }, () => terms[Math.floor(random() * terms.length)]);
      const [fields, leastStep] = [(1 << BODY) | (random() * 2 ** FIELD_COUNT), Number(random() < 0.5)];
      const phrase = kernel.openPhrase(words.length, fields, leastStep, Math.floor(random() * (words.length - 1)));
      words.forEach(({ set }, number) => kernel.putWord(phrase, number, set));
      for (const doc of walk(60)) {
        const [first, ...later] = words.map(({ docs }) => [...(docs.get(doc) ?? [])]);
        const ends = later.reduce(
          (before, places) =>
            places.filter((place) => before.includes(place - 1) || before.includes(place - leastStep)),
          first.filter((place) => fields & (1 << fieldOf(place))),
        );
        expect(kernel.hasPhrase(phrase, doc)).to.equal(Number(ends.length > 0));
        expect(placesAt(kernel.phraseEnds(phrase, doc))).to.equal(ends.join());
      }
    });
  });

  it('counts pairs as a plain comparison of all their places does', () => {
    forAll([5, 9], (shape) => {
      const { kernel, terms, random, weighted, placesAt, walk } = generate(shape);
      for (const doc of walk(40)) {
        const [first, second] = [terms[0], terms[Math.floor(random() * terms.length)]];
        if (!first.docs.has(doc) || !second.docs.has(doc)) continue;
        const distance = 1 + Math.floor(random() * 3);
        const [counts, adjacent] = [new Array(FIELD_COUNT).fill(0), []];
        for (const place of first.docs.get(doc)) {
          const steps = second.docs.get(doc).map((other) => other - place);
          const near = steps.filter((step) => Math.abs(step) <= WINDOW && (step !== 0 || first !== second));
          const isAdjacent = near.some((step) => step >= 0 && step <= distance);
          if (isAdjacent) adjacent.push(place);
          counts[fieldOf(place)] += isAdjacent ? 1 : near.length > 0 ? NEARNESS : 0;
        }
        const found = kernel.pairFrequency(first.set, second.set, doc, distance, WINDOW, NEARNESS);
        expect(found).to.equal(weighted(doc, counts));
        expect(placesAt(kernel.adjacentPlaces())).to.equal(adjacent.join());
      }
    });
  });

  it('scores many candidates as it would each alone, however often their words are asked for', () => {
    forAll([9], (shape) => {
      const { memory, kernel, bytes, terms, random, frequency } = generate(shape);
      const [first, second] = terms;
      const ranks = Float32Array.from({ length: shape.fileDocs }, random);
      for (let search = 0; search < 6; search++) {
        kernel.startSearch();
        const [chosen, share] = [kernel.emptyBitmap(bytes), random()];
        const docs = [...ranks.keys()].filter(() => random() < share);
        for (const doc of docs) kernel.setBit(chosen, doc);
        expect(kernel.startEstimates(chosen, bytes, memory.put(ranks), 0.5, 1)).to.equal(docs.length);
        kernel.addWord(first.set, 2, 1.5);
        kernel.addWord(second.set, 1, 3);
        kernel.addProximityBound(first.set, second.set, 4, 2);
        kernel.sortByBound(7.5, 0);
        const found = [];
        for (let doc; (doc = kernel.nextCandidate(0)) >= 0;)
          found.push([doc, kernel.candidateEstimate(), kernel.candidateProximityBound()]);
        const expected = docs.map((doc) => {
          const [a, b] = [frequency(first, doc), frequency(second, doc)];
          const estimate = 0.5 * saturate(ranks[doc], 1) + 2 * saturate(a, 1.5) + saturate(b, 3);
          return [doc, estimate, 4 * saturate(Math.min(a, b), 2)];
        });
        expect(found.sort((a, b) => a[0] - b[0]).join()).to.equal(expected.join());
      }
    });
  });
});

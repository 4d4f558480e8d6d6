import { expect } from 'chai';
import fc from 'fast-check';
import { FIELD_COUNT, TERMS_FIELD } from '#dist/indexer/index.js';
import { DocumentBuilder } from '#dist/indexer/opensearch/DocumentBuilder.js';
import { frequencyCode } from '#dist/indexer/opensearch/frequencyCodes.js';
import { WEIGHING } from '#dist/ranker/index.js';
import { page } from '../support/searching.js';

const models = WEIGHING.models(Array(FIELD_COUNT).fill(10), 10);

async function termFieldsOf(builder, html, linkText) {
  const signals = { template: new Set(), linkTexts: [[linkText, 1]], adjustedRank: 1, duplicateGroup: 0 };
  const { analysed } = await builder.build(
    { ...page('a', html), sequence: 1 },
    signals,
    { keep: [], drop: [] },
    models,
  );
  return JSON.parse(`{${Buffer.from(analysed).toString().slice(0, -1)}}`);
}

describe("the document of a page in a cluster's index", () => {
  it('has the terms of each block in their order, and each term of each zone once', async () => {
    const html = '<p>otters swim<p>otters<footer>menu</footer>';
    const fields = await termFieldsOf(new DocumentBuilder(), html, 'river');
    expect(fields.placed).to.deep.include({
      body: ['=otters|+otter =swim|+swim', '=otters|+otter'],
      boilerplate: ['=menu|+menu'],
      links: ['=river|+river'],
    });
    const weighted = fields[TERMS_FIELD].trim().split(' ');
    const codes = Object.fromEntries(weighted.map((each) => each.split('|')));
    expect(Object.keys(codes)).to.have.length(weighted.length);
    expect(codes).to.include.keys('=otters', '+otter:en', '~=menu', '>=river', '>#river');
    expect(Number(codes['=otters'])).to.be.above(Number(codes['=swim']));
    expect(fields.forms).to.include.members(['=otters', '=swim']).and.not.include('=menu');
  });

  it('is sound JSON for any text, and the same after any other pages', async () => {
    const piece = fc.constantFrom(
      'otter',
      'openSocket',
      'Häuser',
      '東京都',
      '"',
      '\\',
      '\\\\',
      '||',
      '%',
      '𝒳',
      ' ',
      '<p>',
      '<h2>',
      '<code>',
    );
    const text = fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join(''));
    const used = new DocumentBuilder();
    await fc.assert(
      fc.asyncProperty(text, text, async (html, linkText) => {
        const fields = await termFieldsOf(used, html, linkText);
        expect(fields[TERMS_FIELD]).to.match(/^(?:[^\s|]+\|[1-9]\d* )*$/);
        expect(fields).to.eql(await termFieldsOf(new DocumentBuilder(), html, linkText));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('codes a frequency in 256 steps for each doubling, from 1 up', () => {
    expect([0, 1, 1.5, 2, 0.99999].map(frequencyCode)).to.eql([1, 3584, 3712, 3840, 3584]);
  });
});

import { expect } from 'chai';
import fc from 'fast-check';
import { hashesOf } from '#dist/crawler/frontier/families/words.js';
import { LinkDecoder, LinkDictionary } from '#dist/crawler/pipeline/parse/LinkDictionary.js';

const WORD = /[a-zA-Z\d\xc0-\u1fff\u2c00-\u2e7f]+|[\u2e80-\u2fff\u3040-\ufeff\uff21-\uffff]/g;

function plainHashes(text) {
  const words = (text.match(WORD) ?? []).filter((word) => !/^\d/.test(word));
  return words.map((word) => {
    const units = word.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).split('');
    return units.reduce((hash, unit) => Math.imul(hash ^ unit.charCodeAt(0), 0x01000193), 0x2f0b4c47) >> 1;
  });
}

describe('what a parser thread sends', () => {
  it('hashes the words of a sketch as a regular expression finds them', () => {
    const edges = [0x2f, 0x39, 0x40, 0x5a, 0x60, 0x7a, 0xbf, 0x1fff, 0x2bff, 0x2e7f, 0x2fff, 0x303f, 0xfeff, 0xff20];
    const unit = fc.oneof(fc.nat(0x7f), fc.nat(0xffff), fc.constantFrom(...edges.flatMap((edge) => [edge, edge + 1])));
    fc.assert(
      fc.property(fc.array(unit, { maxLength: 60, size: 'max' }), (units) => {
        const text = String.fromCharCode(...units);
        expect([...hashesOf(text)]).to.eql(plainHashes(text));
      }),
      { seed: 5, numRuns: 500 },
    );
    const long = '語'.repeat(300_000);
    expect(hashesOf(long)).to.have.length(long.length);
  });

  it('sends a link once, and starts afresh when its dictionary is full', () => {
    const [dictionary, copies] = [new LinkDictionary(), new LinkDecoder()];
    const home = 'http://s.test/';
    let timesSent = 0;
    for (let page = 0; page < 1000; page++) {
      const links = [`${home}${page}/${'x'.repeat(1500)}`, home];
      const encoded = dictionary.encode(links);
      expect(copies.decode(structuredClone(encoded))).to.eql(links);
      if (encoded.added.includes(home)) timesSent++;
    }
    expect(timesSent).to.equal(2);
  });
});

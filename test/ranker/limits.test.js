import { expect } from 'chai';
import { page, searchable } from '../support/searching.js';
import { itInFolder } from '../support/stage.js';

/** Distinct words of letters alone, as a word with digits is also looked for by its parts. */
const numbered = (start, count) =>
  Array.from({ length: count }, (_, number) => start + String(number).replace(/\d/g, (digit) => 'bcdfghjklm'[digit]));

describe('a query past a limit', () => {
  let index;
  before(async () => {
    index = await searchable([
      page('first', 'sea otter'),
      page('last', 'river vole'),
      page('many', numbered('word', 300).join(' ')),
      page('secret', numbered('hidden', 300).join(' '), { private: true }),
    ]);
  });
  const noticed = async (query, kind) => (await index.search(query)).notices.find((each) => each.kind === kind)?.words;

  it('keeps every OR between hundreds of phrases', async () => {
    const phrases = ['"sea otter"', ...numbered('"sea x', 204).map((start) => `${start}"`), '"river vole"'];
    expect(await index.found(phrases.join(' OR '))).to.eql(['first', 'last']);
    expect(await noticed(phrases.join(' OR '), 'wordsUnscored')).to.include('xdbf');
  });

  it('counts neither OR nor AND as a word', async () => {
    expect(await index.found([...numbered('x', 199), 'otter'].join(' OR '))).to.eql(['first']);
    expect(await noticed(numbered('word', 200).join(' AND '), 'wordsLeftOut')).to.equal(undefined);
  });

  it('names the plain words that are left out, and still excludes', async () => {
    const query = `${['otter', 'river', ...numbered('x', 198), 'mink', 'stoat'].join(' OR ')} -vole`;
    expect(await index.found(query)).to.eql(['first']);
    expect(await noticed(query, 'wordsLeftOut')).to.eql(['mink', 'stoat']);
  });

  it('names the prefixes that are taken as whole words', async () => {
    expect(await noticed('s* se* o* ot* -riv*', 'prefixesLeftOut')).to.eql(['riv*']);
  });

  itInFolder('names a prefix with too many words, if they may be seen', async () => {
    expect(await noticed('word*', 'expansionsLeftOut')).to.eql(['word*']);
    expect(await noticed('otter -word*', 'expansionsLeftOut')).to.eql(['word*']);
    expect(await noticed('wordc*', 'expansionsLeftOut')).to.equal(undefined);
    expect(await noticed('hidden*', 'expansionsLeftOut')).to.equal(undefined);
  });
});

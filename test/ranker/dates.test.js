import { expect } from 'chai';
import { page, searchable, urlOf } from '../support/searching.js';

describe('searching by date', () => {
  let index;
  before(async () => {
    const dated = (name, date, text) =>
      page(name, `<meta name="date" content="${date}"><p>${text} ${name}`, { fetchedAt: Date.UTC(2026, 0) });
    index = await searchable([
      dated('old', '2023-05-31T23:59', 'otter otter otter'),
      dated('mid', '2023-06-01', 'otter otter'),
      dated('new', '2025-01-01', 'An otter swims in the river'),
      dated('none', '', 'otter otter'),
    ]);
  });

  it('gives each result and stored page its day', async () => {
    expect((await index.search('old')).results[0].date).to.equal('2023-05-31');
    expect((await index.search('none')).results[0].date).to.equal(undefined);
    expect((await index.service.page(urlOf('new'))).date).to.equal('2025-01-01');
  });

  it('puts the newest first and the undated last, on every page of results', async () => {
    const pages = [1, 2].map((number) => index.ranked('otter', { sort: 'date', size: 2, page: number }));
    expect((await Promise.all(pages)).flat()).to.eql(['new', 'mid', 'old', 'none']);
  });

  it('takes a period from its start on, or up to its start', async () => {
    expect(await index.found('otter after:2025')).to.eql(['new']);
    expect(await index.found('otter before:2023-06-01')).to.eql(['old']);
    expect(await index.found('after:2023-06 before:2025')).to.eql(['mid']);
    expect(await index.found('otter -after:2023-06')).to.eql(['none', 'old']);
    expect(await index.found('otter', { after: '2023', before: '2024' })).to.eql(['mid', 'old']);
  });

  it('refuses an order or a day that there is not', async () => {
    for (const [parameter, value] of Object.entries({ sort: 'size', after: '2023-02-30', before: 'today' })) {
      const error = await index.search('otter', { [parameter]: value }).catch((thrown) => thrown);
      expect(error.message).to.match(new RegExp(`^${parameter} must be`));
    }
  });
});

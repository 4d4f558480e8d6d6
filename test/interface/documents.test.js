import { expect } from 'chai';
import { parse } from '#dist/crawler/pipeline/parse/parserThread.js';
import { column, docx, paragraph, pdf } from '../support/documents.js';
import { urlOf } from '../support/searching.js';
import { closeApps, serveApp } from './serving.js';

async function entryOf(name, body) {
  const limits = { pageBytes: 1 << 20, documentBytes: 1 << 20, types: ['html', 'pdf', 'office'] };
  const job = { url: urlOf(name), body, contentEncoding: '', robotsTags: [], fetchedAt: 2e12, expects: 'page', limits };
  return { kind: 'page', key: job.url, ...(await parse(job)).version.entry };
}

describe('documents, as they are served', () => {
  afterEach(closeApps);

  it('have their type and date, open at their page, and have a cached text in which markup stays text', async () => {
    const pages = [column(['Fees are paid at the']), column(['harbour office.'])];
    const app = await serveApp([
      await entryOf('fees.pdf', pdf(pages, { info: { CreationDate: 'D:20210304' } })),
      await entryOf('leave.docx', docx(paragraph('Leave', 'Heading1') + paragraph('Ask &lt;b&gt;first'))),
    ]);
    const [result] = (await app.get('/api/search?q=harbour')).json.results;
    expect([result.type, result.date.slice(0, 10)]).to.eql(['pdf', '2021-03-04']);
    expect(result.section.url).to.equal(urlOf('fees.pdf#page=2'));
    const stored = (await app.get(`/api/page?format=markdown&url=${encodeURIComponent(result.section.url)}`)).json;
    expect([stored.type, stored.text.trim()]).to.eql(['pdf', 'Fees are paid at the harbour office.']);
    const { text } = await app.get(`/cached.html?url=${urlOf('leave.docx')}`);
    expect(text).to.match(/<h\d>Leave<\/h\d><p>Ask &lt;b&gt;first/);
  });
});

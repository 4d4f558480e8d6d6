import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { ServiceError } from '#dist/common/index.js';
import { OpenSearchSource, SearchService } from '#dist/ranker/index.js';
import { searchable } from '../support/searching.js';
import { newCluster, services } from './services.js';

describe('a search that OpenSearch answers in part', () => {
  let proxy;
  afterEach(() => proxy.close().closeAllConnections());

  /** Gives each search with a time limit this outcome. Unless partial results are allowed, that is an error in OpenSearch. */
  async function searchWith(outcome) {
    const { cluster } = await searchable({ a: 'otter otter', b: 'An otter swims', c: 'A vole' });
    proxy = createServer(async (request, response) => {
      const { method, url } = request;
      const body = (await text(request)) || undefined;
      const headers = { 'content-type': 'application/json' };
      const answer = await fetch(new URL(url, services.urls.opensearch), { method, headers, body });
      const isLimited = body?.includes('"timeout"');
      if (isLimited && url.includes('allow_partial_search_results=false'))
        return response.writeHead(500, headers).end('{"error":{"type":"query_phase_execution_exception"}}');
      response
        .writeHead(answer.status, headers)
        .end(JSON.stringify({ ...(await answer.json()), ...(isLimited && outcome) }));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const { clusterName } = cluster.settings;
    const proxied = newCluster({ clusterName, opensearch: `http://127.0.0.1:${proxy.address().port}` });
    const service = new SearchService(new OpenSearchSource(proxied));
    return service.search({ query: 'otter' }).catch((error) => error);
  }

  it('gives the best so far after a timeout, and says so', async () => {
    const response = await searchWith({ timed_out: true });
    expect(response).to.include({ cutShort: true, totalExact: false, total: 2 });
    expect(response.results.map(({ snippet }) => snippet)).to.eql(['otter otter', 'An otter swims']);
  });

  const failures = { 'a shard failed': [{ reason: { type: 'io_exception' } }], 'no node holds a shard': undefined };
  for (const [name, listed] of Object.entries(failures)) {
    it(`is an error if ${name}`, async () => {
      const error = await searchWith({ _shards: { total: 2, successful: 1, failures: listed } });
      expect(error).to.be.instanceOf(ServiceError);
      expect(error.message).to.include("1 of the index's 2 shards");
    });
  }
});

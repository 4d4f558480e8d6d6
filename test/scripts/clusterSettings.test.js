import { expect } from 'chai';
import { readClusterSettings, ServiceAddress, SettingSources } from '#dist/common/index.js';
import { runDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';

const URLS = {
  redis: 'redis://:hunter2@r.test',
  rabbitmq: 'amqps://ann:hunter2@q.test/%2Fmine',
  mysql: 'mariadb://ann:hunter2@m.test/pages',
  opensearch: 'https://ann:hunter2@[::1]:9200/behind',
};
const read = (flags) => readClusterSettings(new SettingSources(flags));

describe('the settings of a cluster', () => {
  it('are all four services or none', () => {
    expect(read({})).to.equal(undefined);
    expect(read({ ...URLS, redis: `  ${URLS.redis}\r`, clusterName: 'Mine' })).to.include({
      ...URLS,
      clusterName: 'mine',
    });
    expect(() => read({ redis: URLS.redis, mysql: URLS.mysql })).to.throw('Give --rabbitmq and --opensearch too');
  });

  it('give each service its address, login and TLS', () => {
    const addresses = Object.entries(URLS).map(([name, url]) => new ServiceAddress(name, url));
    expect(
      addresses.map(({ hostname, port, username, password, path, tls }) => [
        hostname,
        port,
        username,
        password,
        path,
        !!tls,
      ]),
    ).to.eql([
      ['r.test', 6379, '', 'hunter2', '', false],
      ['q.test', 5671, 'ann', 'hunter2', '/mine', true],
      ['m.test', 3306, 'ann', 'hunter2', 'pages', false],
      ['::1', 9200, 'ann', 'hunter2', 'behind', true],
    ]);
    expect(addresses[0].failure(new Error('AUTH hunter2 failed')).message).to.include(
      'r.test:6379 is unavailable: AUTH *** failed',
    );
  });

  const wrong = {
    redis: ['r.test:6379', 'http://:hunter2@r.test', 'redis://:hunter2#x@r.test', 'redis://:hunter2%@r.test'],
    mysql: ['mysql://ann:hunter2@m.test', 'mysql://ann:hunter2@m.test/pages?ssl=true'],
  };
  for (const [name, urls] of Object.entries(wrong)) {
    it(`refuse a wrong --${name} without repeating it`, () => {
      for (const url of urls)
        expect(() => read({ ...URLS, [name]: url }), url).to.throw(new RegExp(`^--${name} must be a URL(?!.*hunter2)`));
    });
  }

  it('load no client library in the embedded set-up', async () => {
    const site = await serveSite({ '/': page('otter') });
    const cwd = temporaryFolder();
    for (const command of [['crawl', site.url()], ['index'], ['search', 'otter'], ['status']]) {
      const { code, stderr } = await runDowser(command, { cwd, env: { NODE_DEBUG: 'module,esm' } });
      expect([code, /node_modules.valibot/.test(stderr), /ioredis|amqplib|mysql2/.test(stderr)]).to.eql([
        0,
        true,
        false,
      ]);
    }
    expect((await runDowser(['migrate'], { cwd })).stderr).to.include('There is no cluster');
  });
});

import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { connect } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { expect } from 'chai';
import { Daemon } from '#dist/scripts/dev/services/Daemon.js';
import { runProgram, SERVER_PATH } from '#dist/scripts/dev/services/LocalService.js';
import { freePort } from '#dist/scripts/dev/bench/harness/processes.js';
import { privateAuthority } from '../support/certificates.js';
import { eventually, startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';
import { lone, newCluster, services } from './services.js';
import { jsonOn, serveCluster, startOn } from './web.js';

const SECRET = 's3cr#t/p@ss w%rd';

function withLogin(address, changes) {
  return Object.assign(new URL(address), { password: encodeURIComponent(SECRET), ...changes }).href;
}

describe('connections to the services', () => {
  const cleanUps = [];
  afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

  async function behindTls(tls, address, scheme) {
    const server = createServer(tls, (socket) => {
      const service = connect(new URL(address).port, '127.0.0.1');
      for (const [one, other] of [
        [socket, service],
        [service, socket],
      ])
        one.on('error', () => other.destroy()).pipe(other);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    cleanUps.push(() => void server.close());
    return address.replace(/^\w+/, scheme).replace(/:\d+$/, `:${server.address().port}`);
  }

  /** As OpenSearch's security plugin does, it wants a login. */
  async function guardedOpenSearch(tls) {
    const login = `Basic ${Buffer.from(`searcher:${SECRET}`).toString('base64')}`;
    const relay = (request, response) => {
      if (request.headers.authorization !== login) return { status: 401, body: 'Unauthorized' };
      const { method, headers, url } = request;
      const onAnswer = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      request.pipe(forward(services.urls.opensearch + url.replace('/behind', ''), { method, headers }, onAnswer));
    };
    return withLogin((await serveSite({ '*': relay }, { tls })).url('/behind'), { username: 'searcher' });
  }

  /** MySQL turns to TLS within its own protocol, so this is a server of its own. */
  async function mariaDbWithTls({ key, cert }) {
    const [folder, port, env] = [temporaryFolder(), await freePort(), { PATH: SERVER_PATH }];
    const setup = `CREATE USER u@'%' IDENTIFIED BY '${SECRET}' REQUIRE SSL;\nGRANT ALL ON *.* TO u@'%';\n`;
    for (const [name, text] of Object.entries({ key, cert, setup })) writeFileSync(join(folder, name), text);
    const common = ['--no-defaults', `--user=${userInfo().username}`, `--datadir=${folder}/data`];
    await runProgram('mariadb-install-db', [...common, '--skip-test-db'], env);
    const daemon = new Daemon(folder, 'mariadb');
    cleanUps.push(() => daemon.stop('SIGKILL'));
    const own = [`--ssl-key=${folder}/key`, `--ssl-cert=${folder}/cert`, `--init-file=${folder}/setup`, '--socket=s'];
    await daemon.start({
      program: 'mariadbd',
      parameters: [...common, ...own, '--bind-address=127.0.0.1', `--port=${port}`],
      port,
      env,
    });
    return withLogin(`mysqls://u@127.0.0.1:${port}/pages`);
  }

  it('use TLS and logins, and trust a private authority only when it is named, and only for its own host', async () => {
    const [{ ca, tls }, other] = [await privateAuthority(), await privateAuthority('other.test')];
    const [serviceCa, otherCa] = [ca, other.ca].map((text) => {
      const path = join(temporaryFolder(), 'ca.pem');
      writeFileSync(path, text);
      return path;
    });
    const urlsWith = async (certificate) => ({
      redis: await behindTls(certificate, lone.urls.redis, 'rediss'),
      rabbitmq: await behindTls(certificate, services.urls.rabbitmq, 'amqps'),
      mysql: await mariaDbWithTls(certificate),
      opensearch: await guardedOpenSearch(certificate),
    });
    const [urls, misnamed] = [await urlsWith(tls), await urlsWith(other.tls)];
    const site = await serveSite({ '/': page('otter') });
    const cluster = newCluster({ ...urls, serviceCa });
    await jsonOn(cluster, 'crawl', site.url());
    await jsonOn(cluster, 'index');
    expect((await jsonOn(cluster, 'search', 'otter')).total).to.equal(1);

    for (const overrides of [urls, { ...misnamed, serviceCa: otherCa }]) {
      const { problems } = JSON.parse(
        (await startOn(newCluster(overrides), 'status', '--json').finished).stdout,
      ).cluster;
      expect(problems).to.have.length(4);
      for (const problem of problems) expect(problem).to.include('--service-ca');
    }
    const plain = await startOn(
      newCluster({ mysql: `${services.urls.mysql.replace('mysql:', 'mysqls:')}_x` }),
      'status',
    ).finished;
    expect(plain.stderr).to.match(/database.*secure/i);
  });

  it('fail in one line that names the service, and show no password anywhere', async () => {
    const site = await serveSite({ '/': page('otter'), '/dowser/_mapping': { status: 401 } });
    const wrong = {
      redis: withLogin(services.urls.redis),
      rabbitmq: withLogin(services.urls.rabbitmq),
      mysql: withLogin(services.urls.mysql),
      opensearch: withLogin(site.url(), { username: 'searcher' }),
    };
    const secrets = new RegExp(`s3cr|${new URL(services.urls.redis).password}`);
    for (const [name, url] of Object.entries(wrong)) {
      const env = { ...newCluster({ [name]: url }).env, DOWSER_DEBUG: '1' };
      const { code, stdout, stderr } = await startDowser(['start', site.url(), '--port', 0], { env }).finished;
      expect([code, stderr.split('\n').find((line) => line.startsWith('dowser: '))]).to.satisfy(
        ([exit, line]) => exit === 1 && line.includes(`--${name}`),
        stderr,
      );
      expect(stdout + stderr).to.not.match(secrets);
    }
    const server = await serveCluster(newCluster(wrong));
    const shown = await Promise.all(
      ['/api/search?q=otter', '/status.html', '/metrics'].map(async (path) => (await server.asOperator(path)).text()),
    );
    await eventually(() => server.stderr.includes('request failed'));
    expect(shown[1].match(/is unavailable/g)).to.have.length(4);
    expect(shown.join() + server.stderr).to.not.match(secrets);
  });

  it('refuse an OpenSearch that is too old, and say which is needed', async () => {
    const json = (status, reply) => ({
      status,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(reply),
    });
    const having = (number) => json(200, { version: { distribution: 'opensearch', number } });
    const clusterOn = async (root) =>
      newCluster({ opensearch: (await serveSite({ '/': root, '/ping': json(200, { ok: true }) })).url() });
    const old = await clusterOn(having('2.9.0'));
    await jsonOn(old, 'crawl', (await serveSite({ '/': page('otter') })).url());
    for (const command of [['index'], ['search', 'otter']]) {
      const { code, stderr } = await startOn(old, ...command).finished;
      expect([code, stderr]).to.satisfy(
        () => code === 1 && stderr.includes('version 2.9.0, and Dowser needs 2.13 or later'),
        stderr,
      );
    }
    const forbidden = json(403, { error: { type: 'security_exception' } });
    for (const root of [having('2.13.0'), having('3.0.0-beta1'), having('10.1.0'), forbidden])
      expect(await (await clusterOn(root)).opensearch.call('ping')).to.eql({ ok: true });
  });

  it('refuse a Redis that could lose keys, on any of its nodes, before anything is fetched', async () => {
    const site = await serveSite({ '/': page('home') });
    const { password, port } = new URL(services.urls.redis);
    const configure = (...setting) =>
      runProgram('redis-cli', ['-p', String(Number(port) + 2), 'config', 'set', ...setting], {
        ...process.env,
        REDISCLI_AUTH: password,
      });
    for (const [name, risky, safe] of [
      ['appendfsync', 'everysec', 'always'],
      ['maxmemory-policy', 'allkeys-lru', 'noeviction'],
    ]) {
      await configure(name, risky);
      const { code, stderr } = await startOn(newCluster(), 'crawl', site.url()).finished.finally(() =>
        configure(name, safe),
      );
      expect([code, site.requests]).to.eql([1, []]);
      expect(stderr).to.include(`has ${name} ${risky}`).and.include('appendfsync always');
    }
  });
});

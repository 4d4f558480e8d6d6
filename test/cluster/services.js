import { randomBytes } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Cluster, QUEUES, readClusterSettings, SettingSources, variableName } from '#dist/common/index.js';
import { LocalServices } from '#dist/scripts/dev/services/LocalServices.js';

/** A folder of services that were started with `--redis-nodes 3`, to use and to leave running. */
const kept = process.env.DOWSER_TEST_SERVICES;
const folder = mkdtempSync(join(tmpdir(), 'dowser-services-'));
// OpenSearch runs as another user where the tests run as root.
chmodSync(folder, 0o711);

/** Its Redis is a Redis Cluster. */
export const services = kept
  ? new LocalServices(kept)
  : new LocalServices(join(folder, 'all'), { port: 17400, redisNodes: 3, opensearchHome: process.env.OPENSEARCH_HOME });
/** Only its Redis runs, which is a single one. */
export const lone = new LocalServices(join(folder, 'lone'), { port: 17440 });

export const startServices = () => Promise.all([services.start(), lone.start(['redis'])]);

export async function stopServices() {
  await Promise.all([lone.stop(), kept ? undefined : services.stop(undefined, 'SIGKILL')]);
  rmSync(folder, { recursive: true, force: true });
}

const open = [];
const lasting = [];

/** An empty cluster under a name of its own. Its `env` points a command at it. */
export function newCluster(overrides = {}) {
  const clusterName = `t${randomBytes(5).toString('hex')}`;
  const flags = { ...services.urls, mysql: `${services.urls.mysql}_${clusterName}`, clusterName, ...overrides };
  const cluster = new Cluster(readClusterSettings(new SettingSources(flags)));
  cluster.env = Object.fromEntries(Object.entries(flags).map(([name, value]) => [variableName(name), String(value)]));
  open.push(cluster);
  return cluster;
}

export const keepClusters = () => void lasting.push(...open.splice(0));

export async function dropClusters(all) {
  for (const cluster of [...open.splice(0), ...(all ? lasting.splice(0) : [])]) {
    const { rabbit, sql, opensearch, settings } = cluster;
    await Promise.allSettled([
      rabbit.use((channel) => Promise.all(QUEUES.map((name) => channel.deleteQueue(rabbit.queue(name))))),
      sql.query('DROP DATABASE ??', sql.address.path),
      opensearch.call(`${settings.clusterName}-*`, { method: 'DELETE' }),
    ]);
    await cluster.close();
  }
}

import { RabbitSubscription, RabbitTopic, SqlPageStore, SqlPageWriter } from '#dist/common/index.js';
import { RedisBackend } from '#dist/crawler/index.js';
import { ClusterIndexer, OpenSearchVectorSource, OpenSearchVectorStore, SqlPageListing } from '#dist/indexer/index.js';
import { OpenSearchSource, SearchService, WEIGHING } from '#dist/ranker/index.js';
import { ClusterSetup } from '#dist/scripts/app/ClusterSetup.js';
import { killCommands } from '../support/cli.js';
import { closeSites } from '../support/sites.js';
import { stage } from '../support/stage.js';
import { dropClusters, keepClusters, newCluster, services, startServices, stopServices } from './services.js';
import { started } from './web.js';

/** Numbers entries on from 1, as a page log does. */
function numbering() {
  let last = 0;
  return (entries) => entries.map((entry) => ({ ...entry, sequence: ++last }));
}

Object.assign(stage, {
  isCluster: true,
  // OpenSearch scores in single precision.
  scorePrecision: 1e-5,

  setupFlags: () => newCluster().settings,

  crawlPlace(_data, _logFileBytes, cluster = newCluster()) {
    const setup = new ClusterSetup(cluster);
    let records = [];
    const change = (work) =>
      setup.change(work).finally(async () => {
        const current = [];
        for await (const record of new SqlPageStore(cluster.sql).current()) current.push(record);
        records = current;
      });
    return { cluster, backend: new RedisBackend(cluster), change, records: () => records };
  },

  topicPlace() {
    const cluster = newCluster();
    return {
      use: (work) => work(new RabbitTopic(cluster)),
      subscribe: () => new RabbitSubscription(cluster.rabbit, 'store'),
    };
  },

  storePlace() {
    const [{ sql }, number] = [newCluster(), numbering()];
    const write = async (entries) => new SqlPageWriter(sql).write(number(entries));
    return { open: () => new SqlPageStore(sql), write };
  },

  searchPlace(settings = {}) {
    const [cluster, number] = [newCluster(), numbering()];
    const source = new OpenSearchSource(cluster, false);
    const index = async (entries, selectors = settings) => {
      const topic = new RabbitTopic(cluster);
      for (const record of number(entries)) topic.append(record, record.sequence);
      await topic.sync();
      return (await ClusterIndexer.open(cluster, selectors, WEIGHING)).update();
    };
    const vectors = {
      pages: new SqlPageListing(cluster.sql),
      store: new OpenSearchVectorStore(cluster),
      source: new OpenSearchVectorSource(cluster, 0),
    };
    return { cluster, index, source, vectors, service: new SearchService(source, settings) };
  },
});

export const mochaGlobalSetup = () =>
  startServices().catch((error) => stopServices().then(() => Promise.reject(error)));
export const mochaGlobalTeardown = stopServices;

export const mochaHooks = {
  // What a suite sets up once is kept for all its tests.
  beforeEach: keepClusters,
  async afterEach() {
    killCommands();
    await closeSites();
    const commands = started.splice(0);
    if (this.currentTest.state === 'failed') {
      for (const { name, stderr } of commands) console.error(`\n--- ${name}\n${stderr.slice(-1500)}`);
      // It may have left one stopped.
      await services.start();
    }
    await dropClusters();
  },
  afterAll: () => dropClusters('all'),
};

import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { DowserError } from '../../../common/index.js';
import { Daemon } from './Daemon.js';
import { runProgram, type ServiceRecipe, subfolder } from './LocalService.js';

/** The last release that runs on Java 17. */
const PACKAGE = 'opensearch=2.19.1';
/** Search by meaning needs it, and conda-forge's build lacks it. */
const KNN_PLUGIN =
  'https://repo.maven.apache.org/maven2/org/opensearch/plugin/opensearch-knn/2.19.1.0/opensearch-knn-2.19.1.0.zip';
/** OpenSearch refuses to run as root. */
const NOBODY = { uid: 65534, gid: 65534 };

/** It has no login, since conda-forge's build lacks the security plugin. */
export const localOpenSearch: ServiceRecipe = (folder, layout) => {
  const daemon = new Daemon(subfolder(folder, 'opensearch'), 'opensearch');
  const port = layout.port + 30;
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    async start() {
      if (await daemon.isRunning()) return;
      const home = homeIn(layout.opensearchHome ?? (await download(join(folder, 'opensearch-package'))));
      // conda drops this empty folder, and a user other than its owner could not make it.
      subfolder(home, 'plugins', 0o755);
      if (layout.opensearchHome === undefined) await installKnnPlugin(home);
      const config = configure(home, daemon.folder, port);
      const user = process.getuid?.() === 0 ? NOBODY : undefined;
      if (user) await runProgram('chown', ['-R', `${user.uid}:${user.gid}`, daemon.folder]);
      const env = {
        PATH: process.env.PATH,
        OPENSEARCH_JAVA_HOME:
          process.env.OPENSEARCH_JAVA_HOME ?? (existsSync(join(home, 'jdk')) ? '' : await javaHome()),
        OPENSEARCH_PATH_CONF: config,
        OPENSEARCH_TMPDIR: daemon.folder,
      };
      await daemon.start({ program: join(home, 'bin', 'opensearch'), parameters: [], port, env, ...user });
      await fetch(`${url}/_cluster/health?wait_for_status=yellow&timeout=120s`);
    },
    stop: (signal) => daemon.stop(signal),
  };
};

/** By the package's own URL, since conda-forge has no Java for every processor, and the system's will do. */
async function download(prefix: string): Promise<string> {
  if (existsSync(join(prefix, 'bin', 'opensearch'))) return prefix;
  const listing = await runProgram('micromamba', ['search', '-c', 'conda-forge', PACKAGE]);
  const packageUrl = /^\s*URL\s+(\S+)/m.exec(listing)?.[1];
  if (!packageUrl) throw new DowserError(`conda-forge has no ${PACKAGE}. Unpack OpenSearch, and give --opensearch.`);
  await runProgram('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, packageUrl]);
  return prefix;
}

async function installKnnPlugin(home: string): Promise<void> {
  const folder = join(home, 'plugins', 'opensearch-knn');
  if (existsSync(folder)) return;
  const response = await fetch(KNN_PLUGIN);
  if (!response.ok) throw new DowserError(`Cannot download ${KNN_PLUGIN} (HTTP ${response.status}).`);
  for (const [name, bytes] of Object.entries(unzipSync(new Uint8Array(await response.arrayBuffer())))) {
    if (name.endsWith('/')) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o755 });
    writeFileSync(join(folder, name), bytes);
  }
}

/** The folder may be an unpacked release or a conda prefix. */
function homeIn(folder: string): string {
  const home = [join(folder, 'libexec', 'opensearch'), folder].find((path) =>
    existsSync(join(path, 'bin', 'opensearch')),
  );
  if (!home) throw new DowserError(`${folder} has no bin/opensearch. Give --opensearch an unpacked OpenSearch.`);
  return home;
}

async function javaHome(): Promise<string> {
  return process.env.JAVA_HOME ?? dirname(dirname(realpathSync((await runProgram('which', ['java'])).trim())));
}

function configure(home: string, folder: string, port: number): string {
  const config = subfolder(folder, 'config');
  cpSync(join(home, 'config', 'log4j2.properties'), join(config, 'log4j2.properties'));
  // Its own options, less those that write into its installation.
  const options = readFileSync(join(home, 'config', 'jvm.options'), 'utf8').replace(/^.*(?:logs\/|HeapDump).*$/gm, '');
  writeFileSync(join(config, 'jvm.options'), options);
  const settings = {
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'transport.port': port + 1,
    'path.data': join(folder, 'data'),
    'path.logs': join(folder, 'logs'),
    // On a heap this small, garbage alone would trip it.
    'indices.breaker.total.use_real_memory': false,
    'cluster.routing.allocation.disk.threshold_enabled': false,
    ...(existsSync(join(home, 'plugins', 'opensearch-security')) && { 'plugins.security.disabled': true }),
  };
  // JSON is YAML.
  writeFileSync(join(config, 'opensearch.yml'), JSON.stringify(settings, null, 2));
  return config;
}

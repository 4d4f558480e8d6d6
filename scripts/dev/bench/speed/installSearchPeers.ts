import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DowserError } from '../../../../common/index.js';
import { run } from '../harness/processes.js';
import type { Workspace } from '../harness/Workspace.js';
import { PEER_SOURCES } from './Peers.js';
import { SearchPeer } from './SearchPeer.js';

const DEBIAN_JARS = '/usr/share/java';
const JDKS = '/usr/lib/jvm';
const MAVEN = 'https://repo.maven.apache.org/maven2/org/apache/lucene';
/** Lucene advises the module, for vector instructions, and native access, for hints on mapped files. */
const LUCENE_10 = {
  version: '10.6.0',
  options: ['--add-modules', 'jdk.incubator.vector', '--enable-native-access=ALL-UNNAMED'],
};
const LUCENE_10_JAVA = 21;
const LUCENE_9 = { version: '9.12.3', options: [] };
const TANTIVY = '0.27.0';

/** Each installs what it lacks in the cache, never beside Dowser. */
export const SEARCH_PEERS = { lucene8: debianLucene, lucene: newestLucene, tantivy };

export type SearchPeerName = keyof typeof SEARCH_PEERS;

function debianLucene(workspace: Workspace): Promise<SearchPeer> {
  const names = readdirSync(DEBIAN_JARS).filter((name) => /^lucene-(?:core|analyzers-common)-8/.test(name));
  const jars = names.map((name) => join(DEBIAN_JARS, name));
  return Promise.resolve(new SearchPeer('Lucene 8', workspace, 'java', luceneProgram(jars)));
}

async function newestLucene(workspace: Workspace): Promise<SearchPeer> {
  const jdk = newestJdk();
  const { version, options } = jdk.release >= LUCENE_10_JAVA ? LUCENE_10 : LUCENE_9;
  const jars = [];
  for (const artifact of ['lucene-core', 'lucene-analysis-common']) {
    const name = `${artifact}-${version}.jar`;
    jars.push(await download(workspace, `${MAVEN}/${artifact}/${version}/${name}`, join('jars', name)));
  }
  const name = `Lucene ${version} on Java ${jdk.release}`;
  return new SearchPeer(name, workspace, join(jdk.home, 'bin', 'java'), [...options, ...luceneProgram(jars)]);
}

async function tantivy(workspace: Workspace): Promise<SearchPeer> {
  const home = join(workspace.cache, `tantivy-${TANTIVY}`);
  const python = join(home, 'bin', 'python');
  const installed = join(home, 'installed');
  if (!existsSync(installed)) {
    console.error('Installing tantivy...');
    await run('python3', ['-m', 'venv', home]);
    await run(python, ['-m', 'pip', 'install', '--only-binary', ':all:', `tantivy==${TANTIVY}`]);
    writeFileSync(installed, '');
  }
  return new SearchPeer(`tantivy-py ${TANTIVY}`, workspace, python, [join(PEER_SOURCES, 'tantivy_peer.py')]);
}

const luceneProgram = (jars: readonly string[]): string[] => [
  '-cp',
  jars.join(':'),
  join(PEER_SOURCES, 'LucenePeer.java'),
];

/** It must have a compiler, since the peer is run from its source. */
function newestJdk(): { home: string; release: number } {
  const homes = [process.env.JAVA_HOME ?? [], readdirSync(JDKS).map((name) => join(JDKS, name))].flat();
  const jdks = homes
    .filter((home) => ['release', 'bin/javac'].every((name) => existsSync(join(home, name))))
    .map((home) => {
      const release = /^JAVA_VERSION="(\d+)/m.exec(readFileSync(join(home, 'release'), 'utf8'))?.[1];
      return { home, release: Number(release ?? 0) };
    });
  if (jdks.length === 0) throw new DowserError(`There is no JDK in ${JDKS}. Set JAVA_HOME to one.`);
  return jdks.reduce((newest, jdk) => (jdk.release > newest.release ? jdk : newest));
}

async function download(workspace: Workspace, url: string, pathInCache: string): Promise<string> {
  const path = join(workspace.cache, pathInCache);
  if (existsSync(path)) return path;
  console.error(`Downloading ${url}...`);
  const response = await fetch(url);
  if (!response.ok) throw new DowserError(`Cannot download ${url} (HTTP ${response.status}).`);
  const partial = workspace.path('download.partial');
  writeFileSync(partial, new Uint8Array(await response.arrayBuffer()));
  mkdirSync(dirname(path), { recursive: true });
  renameSync(partial, path);
  return path;
}

import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { freePort, run, start, untilAnswers } from '../harness/processes.js';
import type { Workspace } from '../harness/Workspace.js';

/** Name, Debian 12 package, its folder under /usr/share, and start page. */
const SITES = [
  ['postgres', 'postgresql-doc-15', 'doc/postgresql-doc-15/html', 'index.html'],
  ['python', 'python3.11-doc', 'doc/python3.11/html', 'index.html'],
  ['java', 'openjdk-17-doc', 'doc/openjdk-17-jre-headless/api', 'index.html'],
  ['cpp', 'cppreference-doc-en-html', 'cppreference/doc/html', 'en/index.html'],
  ['linux', 'linux-doc-6.1', 'doc/linux-doc-6.1/html', 'index.html'],
  ['handbook', 'debian-handbook', 'doc/debian-handbook/html', 'index.html'],
  ['apache', 'apache2-doc', 'doc/apache2-doc/manual', 'en/index.html'],
] as const;

/** Serves seven documentation sites with nginx, each on a loopback address of its own. Gives their seeds by name. */
export async function serveDocsWeb(workspace: Workspace): Promise<Map<string, string>> {
  const port = await freePort();
  const seeds = new Map<string, string>();
  const servers = [];
  for (const [index, [name, debianPackage, folder, startPage]] of SITES.entries()) {
    const root = join(workspace.cache, 'sites', name);
    if (!existsSync(root)) await unpack(workspace, debianPackage, folder, root);
    const address = `127.0.0.${21 + index}:${port}`;
    servers.push(`server { listen ${address}; root "${root}"; }`);
    seeds.set(name, `http://${address}/${startPage}`);
  }
  const home = workspace.emptyFolder('nginx');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path "${home}";`);
  const http = [
    'include /etc/nginx/mime.types; access_log off; sendfile on; keepalive_requests 100000;',
    ...temporary,
    ...servers,
  ];
  const main = `daemon off; user ${userInfo().username}; pid "${home}/pid"; events { worker_connections 4096; }`;
  writeFileSync(join(home, 'nginx.conf'), `${main}\nhttp {\n${http.join('\n')}\n}\n`);
  await untilAnswers(
    seeds.get('cpp') as string,
    start('/usr/sbin/nginx', ['-e', 'stderr', '-c', join(home, 'nginx.conf')]),
  );
  return seeds;
}

export async function unpack(workspace: Workspace, debianPackage: string, folder: string, root: string): Promise<void> {
  console.error(`Downloading ${debianPackage}...`);
  const cwd = workspace.emptyFolder('download');
  await run('apt-get', ['download', debianPackage], { cwd });
  await run('dpkg', ['--extract', readdirSync(cwd)[0], 'files'], { cwd });
  const pages = join(cwd, 'files/usr/share', folder);
  // The handbook has a folder for each language, and no page that lists them.
  if (debianPackage === 'debian-handbook') {
    const links = readdirSync(pages).map((language) => `<p><a href="${language}/index.html">${language}</a>`);
    writeFileSync(join(pages, 'index.html'), `<!doctype html><title>Languages</title>${links.join('')}`);
  }
  mkdirSync(join(root, '..'), { recursive: true });
  renameSync(pages, root);
}

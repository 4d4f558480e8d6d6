// npm run test:install: uses the committed code as a new user would: in a fresh clone, from a packed file and from a git URL.
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { eventually } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
// What `npm run` passes down would point the inner npm at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(?:dowser_|npm_(?!config_(?:registry|cache|userconfig)))/i.test(name),
  ),
);
const run = async (command, cwd) => (await promisify(exec)(command, { cwd, env, maxBuffer: 1 << 26 })).stdout;

/** Starts a command that serves, waits until `query` finds something there, and opens the first result. */
async function expectServed(command, cwd, query) {
  const child = spawn(command, { cwd, env, shell: true, detached: true });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  try {
    const [origin] = await eventually(() => /http:\/\/\S+(?=\/searchPage\.html)/.exec(output), 300_000);
    const search = async () => (await (await fetch(`${origin}/api/search?q=${query}`)).json()).results?.[0];
    const { url } = await eventually(search, 60_000);
    expect((await fetch(url)).status, url).to.equal(200);
    expect(await (await fetch(`${origin}/searchPage.html?q=${query}`)).text()).to.include('<mark>');
  } catch (error) {
    console.error(output);
    throw error;
  } finally {
    if (child.exitCode === null) {
      process.kill(-child.pid, 'SIGINT');
      await once(child, 'close');
    }
  }
}

async function expectWorking(dowser, cwd) {
  await expectServed(`${dowser} start --port 0`, cwd, 'sitemap');
  expect(JSON.parse(await run(`${dowser} crawl ${site.url()} --json`, cwd)).pages).to.equal(2);
  expect(JSON.parse(await run(`${dowser} index --json`, cwd)).pages).to.equal(2);
  await expectServed(`${dowser} serve --port 0`, cwd, 'quinces');
}

async function installed(specifier) {
  const project = temporaryFolder();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await run(`npm install --no-audit --no-fund "${specifier}"`, project);
  await expectWorking('npx --no-install dowser', project);
  return project;
}

const site = await serveSite({ '/': page('orchard', '/quinces'), '/quinces': page('quinces') });
const clone = temporaryFolder();
await run(`git clone --quiet "${root}" .`, clone);
await expectServed('npm start -- --port 0', clone, 'sitemap');
console.log('A fresh clone serves its manual after npm start.');

const packed = temporaryFolder();
await run(`npm pack --pack-destination "${packed}"`, clone);
const project = await installed(join(packed, readdirSync(packed)[0]));
console.log('The packed package works.');

// Nothing listens on port 1, and without the clients nothing is even tried.
const services =
  '--redis redis://127.0.0.1:1 --rabbitmq amqp://127.0.0.1:1 --mysql mysql://127.0.0.1:1/d --opensearch http://127.0.0.1:1';
const clusterFailure = () => run(`npx --no-install dowser status ${services}`, project).catch(({ message }) => message);
expect(await clusterFailure()).to.include('npm install amqplib ioredis mysql2');
await run('npm install --no-audit --no-fund amqplib ioredis mysql2', project);
expect(await clusterFailure()).to.include('Redis at 127.0.0.1:1 is unavailable');
console.log("A cluster's clients are left out until they are installed.");

cpSync(join(clone, 'examples'), project, { recursive: true });
await run(`node "${join(clone, 'node_modules/typescript/bin/tsc')}" --project .`, project);
expect(await run(`node search.js ${site.url()} quinces`, project)).to.include(site.url('/quinces'));
await expectServed(`node mount.js ${site.url()} 0`, project, 'quinces');
console.log('The examples type-check and run against it.');

await installed(`git+${pathToFileURL(clone).href}`);
console.log('The package works from a git URL.');
await site.close();

// Plain JavaScript with no dependencies, because it runs before anything is installed or compiled.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const at = (...parts) => join(root, ...parts);
const layers = ['common', 'crawler', 'indexer', 'ranker', 'interface', 'scripts'];
const buildStamp = at('dist', '.built');
// Standard output belongs to the command's own result.
const toStandardError = { cwd: root, stdio: ['ignore', 2, 2] };

/** Installs and builds whatever is missing or out of date. */
export async function prepareCheckout() {
  try {
    requireNode(20, 19);
    if (isInstalled() && isBuilt()) return;
    await exclusively(async () => {
      if (!isInstalled()) install();
      if (!isBuilt()) await build();
    });
  } catch (error) {
    console.error(`dowser: set-up failed: ${error.message.split('\n')[0]}`);
    process.exit(1);
  }
}

function requireNode(major, minor) {
  const [haveMajor, haveMinor] = process.versions.node.split('.').map(Number);
  if (haveMajor < major || (haveMajor === major && haveMinor < minor)) {
    throw new Error(`this is Node ${process.versions.node}; install Node ${major}.${minor} or later.`);
  }
}

const readJson = (path) => (fs.existsSync(path) ? JSON.parse(fs.readFileSync(path, 'utf8')) : undefined);

function isInstalled() {
  const { '': own, ...locked } = readJson(at('package-lock.json')).packages;
  return Object.keys({ ...own.dependencies, ...own.devDependencies }).every(
    (name) => readJson(at('node_modules', name, 'package.json'))?.version === locked[`node_modules/${name}`].version,
  );
}

function install() {
  console.error('Installing dependencies...');
  // These flags undo what an outer `npm install --global` or NODE_ENV=production passes down.
  const local = '--global=false --location=project --prefix=. --include=dev --dry-run=false';
  execSync(`npm ci ${local} --ignore-scripts --no-audit --no-fund --loglevel=error`, toStandardError);
}

function filesIn(folder) {
  if (!fs.existsSync(at(folder))) return [];
  const paths = fs.readdirSync(at(folder), { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => fs.statSync(at(path)).isFile()).sort();
}

function sourceFingerprint() {
  const hash = createHash('sha256');
  const files = [...[...layers, 'docs', 'types'].flatMap(filesIn), 'README.md', 'tsconfig.json', 'package-lock.json'];
  for (const file of files) hash.update(file).update(fs.readFileSync(at(file)));
  return hash.digest('hex');
}

const isBuilt = () => readJson(buildStamp) === sourceFingerprint();

async function build() {
  console.error('Building...');
  const fingerprint = sourceFingerprint();
  execFileSync(process.execPath, [at('node_modules', 'typescript', 'bin', 'tsc')], toStandardError);
  for (const asset of filesIn('interface').filter((file) => !file.endsWith('.ts'))) {
    fs.cpSync(at(asset), at('dist', asset));
  }
  const { compileKernels } = await import('./kernels.js');
  const kernels = layers.flatMap(filesIn).filter((file) => file.endsWith('.as.ts'));
  await compileKernels(root, kernels, at('dist'));
  const { renderManual } = await import('./manual.js');
  renderManual(root, at('dist', 'manual'));
  fs.writeFileSync(buildStamp, JSON.stringify(fingerprint));
}

/** People start crawl, index and serve together; only one of them may install or build. */
async function exclusively(work) {
  const folder = at('.build-lock');
  const ownClaim = join(folder, String(process.pid));
  fs.mkdirSync(folder, { recursive: true });
  for (;;) {
    fs.writeFileSync(ownClaim, '');
    if (!fs.readdirSync(folder).some((pid) => Number(pid) !== process.pid && isRunning(Number(pid)))) break;
    fs.rmSync(ownClaim);
    await sleep(200 + Math.random() * 300);
  }
  try {
    await work();
  } finally {
    fs.rmSync(ownClaim);
  }
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { marked } from 'marked';
import { clusterSettings, flagName, generalSettings, MANUAL_FOLDER } from '#dist/common/index.js';
import { COMMANDS } from '#dist/scripts/cli/commandTable.js';
import { slug } from '../../scripts/launch/manual.js';
import { temporaryFolder } from '../support/folders.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const read = (path) => readFileSync(path, 'utf8');
const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(ROOT, folder, name));
const sources = ['common', 'crawler', 'indexer', 'ranker', 'interface', 'scripts'].flatMap(filesIn);
const manual = [join(ROOT, 'README.md'), ...filesIn('docs').filter((path) => path.endsWith('.md'))];
const markdown = [...manual, join(ROOT, 'CHANGELOG.md'), ...sources.filter((path) => path.endsWith('.md'))];

function tokensOf(path, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(path)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

function leadsSomewhere(folder, link, anchorsOf) {
  const [name, anchor] = link.split('#');
  return existsSync(join(folder, name)) && (!anchor || anchorsOf(join(folder, name)).includes(anchor));
}

/** Those of a file's links that lead to no file, or to no anchor in it. */
const deadLinks = (path, links, anchorsOf, folder = dirname(path)) =>
  links
    .filter((link) => !URL.canParse(link))
    .filter((link) => !leadsSomewhere(folder, link.replace(/^#/, `${basename(path)}#`), anchorsOf))
    .map((link) => `${path}: ${link}`);

const headingsOf = (path) => tokensOf(path, 'heading').map(({ text }) => slug(text));

describe('the manual', () => {
  it('has no dead link, as Markdown', () => {
    const linksOf = (path) => tokensOf(path, 'link', 'image').map(({ href }) => href);
    expect(markdown.flatMap((path) => deadLinks(path, linksOf(path), headingsOf))).to.eql([]);
  });

  it('has no dead link as the site that Dowser serves, where every page can be reached from the first', () => {
    const at = (page) => join(MANUAL_FOLDER, basename(page, '.md').replace('README', 'index') + '.html');
    const pages = manual.map(at);
    const linksOf = (path) => read(path).match(/(?<=<(?:a href|img src)=")[^"]+/g);
    const idsOf = (path) => read(path).match(/(?<= id=")[^"]+/g);
    expect(new Set(pages).size, 'pages with names of their own').to.equal(pages.length);
    expect(pages.flatMap((path) => deadLinks(path, linksOf(path), idsOf))).to.eql([]);
    expect(linksOf(pages[0])).to.include.members(pages.map((path) => basename(path)));
  });

  it('has every page that a message or a comment names', () => {
    const code = [...sources.filter((path) => /\.(?:ts|js|ejs)$/.test(path)), join(ROOT, 'compose.yaml')];
    const named = (path) => read(path).match(/\bdocs\/[\w/-]+\.md(?:#[\w-]+)?/g) ?? [];
    expect(code.flatMap(named)).to.include('docs/cluster.md');
    expect(code.flatMap((path) => deadLinks(path, named(path), headingsOf, ROOT))).to.eql([]);
  });

  it('names only source files that exist', () => {
    const isSourcePath = (text) =>
      /^(?:common|crawler|indexer|ranker|interface|scripts|test|examples)\/[\w/.-]*$/.test(text);
    const named = (path) => tokensOf(path, 'codespan').flatMap(({ text }) => (isSourcePath(text) ? [text] : []));
    expect(manual.flatMap((path) => deadLinks(path, named(path), headingsOf, ROOT))).to.eql([]);
  });

  it('shows each command only with flags that it takes', () => {
    const lines = manual.flatMap((path) => tokensOf(path, 'code')).flatMap(({ text }) => text.split('\n'));
    for (const { name, settings } of COMMANDS) {
      const flags = Object.keys({ ...settings, ...generalSettings, ...clusterSettings }).map(flagName);
      for (const line of lines.filter((line) => new RegExp(`\\b(?:dowser|npm(?: run)?) ${name} `).test(line)))
        expect(flags, line).to.include.members(line.match(/(?<= )--[a-z][\w-]*/g) ?? []);
    }
  });

  it('has a check that fails when the list of flags is stale', () => {
    const page = join(temporaryFolder(), 'settings.md');
    const generate = (...args) =>
      spawnSync(process.execPath, [join(ROOT, 'scripts/dev/reference.js'), page, ...args]).status;
    writeFileSync(page, '# Settings\n\n');
    expect([generate(), generate('--check')]).to.eql([0, 0]);
    writeFileSync(page, read(page).replace('(default: 5000)', '(default: 500)'));
    expect(generate('--check')).to.equal(1);
  });
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { marked } from 'marked';
import { eventually, killCommands, startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const { scripts } = JSON.parse(read('package.json'));

/** Does what each kind of code block asks of a reader, in a folder of its own and on a free port. */
class Reader {
  cwd = temporaryFolder();

  constructor(site) {
    this.site = site;
  }

  async sh(text) {
    for (const line of text.split('\n')) {
      const [, name, rest] =
        /^npm (?:run |(?=start))(\w+)(?: -- (.+))?$/.exec(line) ?? expect.fail(`cannot run ${line}`);
      expect(scripts[name], line).to.equal(`node scripts/launch/run.js ${name}`);
      this.server?.kill('SIGTERM');
      await this.server?.finished;
      const command = startDowser([name, ...(rest?.split(' ') ?? [])], { cwd: this.cwd, env: { DOWSER_PORT: '0' } });
      if (name === 'serve' || name === 'start') {
        this.server = command;
        [this.origin] = await eventually(() => /http:\S+(?=\/searchPage\.html)/.exec(command.stderr));
      } else {
        const { code, stdout, stderr } = await command.finished;
        expect(code, stderr).to.equal(0);
        this.output = stdout + stderr;
      }
    }
  }

  text(shown) {
    for (const line of shown.split('\n')) expect(this.output).to.include(line.replace('…', '').trim());
  }

  json(settings) {
    writeFileSync(join(this.cwd, 'dowser.json'), settings);
  }

  async html(tag) {
    const script = await fetch(/src="(.*?)"/.exec(tag)[1].replace('http://localhost:8080', this.origin));
    expect(script.headers.get('content-type')).to.include('javascript');
    const search = await fetch(`${this.origin}/api/search?q=sourdough`, { headers: { origin: this.site.origin } });
    expect(search.headers.get('access-control-allow-origin')).to.equal(this.site.origin);
    expect((await search.json()).results[0].url).to.equal(this.site.url('/bread'));
  }
}

describe('the tutorial', () => {
  afterEach(killCommands);

  it('leads from nothing to a search box, with the output that it shows', async () => {
    const site = await serveSite({
      '/robots.txt': 'User-agent: *\nDisallow: /staff/',
      '/': page('Harbour bakery', '/hours', '/bread', '/staff/rota'),
      '/hours': page('Opening hours'),
      '/bread': page('Rye and sourdough'),
    });
    const tutorial = read('docs/tutorial.md').replaceAll('https://example.org', site.origin);
    const blocks = marked.lexer(tutorial).filter(({ type }) => type === 'code');
    expect(blocks.map(({ lang }) => lang)).to.include.members(['sh', 'text', 'json', 'html']);
    const reader = new Reader(site);
    for (const { lang, text } of blocks) await reader[lang](text);
    const results = await (await fetch(`${reader.origin}/searchPage.html?q=rye`)).text();
    expect(results).to.include('Bakery search').and.include(site.url('/bread'));
  }).timeout(60_000);
});

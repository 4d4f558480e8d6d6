import { readdirSync, readFileSync } from 'node:fs';
import ejs, { type TemplateFunction } from 'ejs';
import type { AccessControl } from '../access/AccessControl.js';
import type { Assets } from '../assets/Assets.js';
import type { Exchange } from '../http/Servlet.js';
import * as format from './format.js';

const VIEWS = new URL('../views/', import.meta.url);

/**
 * The EJS templates, compiled once. Each sees its own model as `it`, and beside it `site`, `visitor`, `links`, `format`,
 * `asset(name)` and `part(name, model)`.
 */
export class Views {
  private readonly templates = new Map<string, TemplateFunction>();

  constructor(
    private readonly site: { name: string; countsQueries: boolean },
    private readonly assets: Assets,
    private readonly access: AccessControl,
  ) {
    const destructuredLocals = ['it', 'site', 'visitor', 'links', 'format', 'asset', 'part'];
    for (const folder of ['', 'parts/']) {
      for (const file of readdirSync(new URL(folder || '.', VIEWS)).filter((name) => name.endsWith('.ejs'))) {
        const source = readFileSync(new URL(folder + file, VIEWS), 'utf8');
        // Without compileDebug, a failure's message holds no template text.
        const options = { strict: true, destructuredLocals, compileDebug: false, rmWhitespace: true };
        this.templates.set(folder + file.replace('.ejs', ''), ejs.compile(source, options));
      }
    }
  }

  send({ http, links }: Pick<Exchange, 'http' | 'links'>, view: string, model: object, type = 'html'): void {
    const visitor = { session: this.access.sessionOf(http), signInLink: this.signInLink({ http, links }) };
    const asset = (name: string): string => links.to(this.assets.pathOf(name));
    const part = (name: string, it: object = {}): string => render(`parts/${name}`, it);
    const render = (name: string, it: object): string => {
      const template = this.templates.get(name);
      if (!template) throw new Error(`There is no view named ${name}.`);
      return template({ it, site: this.site, visitor, links, format, asset, part });
    };
    http.body = render(view, model);
    http.type = type;
  }

  /** Signing in leads back to the search that is open. */
  private signInLink({ http, links }: Pick<Exchange, 'http' | 'links'>): string | undefined {
    if (!this.access.offersSignIn) return undefined;
    const query = new URLSearchParams(http.querystring);
    query.delete('token');
    const canReturn = http.path === '/searchPage.html' && query.size > 0;
    return links.to('/signIn.html', { next: canReturn ? `${http.path}?${query.toString()}` : undefined });
  }
}

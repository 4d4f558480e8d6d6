import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type { Logo } from '../config/options.js';
import { legibleAccents } from './accent.js';
import { defaultLogo } from './logo.js';

const STATIC = new URL('../static/', import.meta.url);

const STYLE_SHEETS = {
  'page.css': ['palette', 'base', 'searchBox', 'results', 'explanation'],
  'status.css': ['status', 'operator'],
  'cached.css': ['cached'],
  'widget.css': ['palette', 'widget'],
};

export interface Asset {
  type: string;
  bytes: Buffer;
}

/** The style sheets, scripts and logo, held in memory with the owner's branding applied. */
export class Assets {
  /** Changes with any of them, so that an address that has it can be cached for good. */
  readonly version: string;
  private readonly byName = new Map<string, Asset>();

  constructor(accent: string, logo?: Logo) {
    const { light, dark } = legibleAccents(accent);
    const theme = `:root, :host { --accent-light: ${light}; --accent-dark: ${dark}; }\n`;
    for (const [name, parts] of Object.entries(STYLE_SHEETS)) {
      const sheets = parts.map((part) => readFileSync(new URL(`styles/${part}.css`, STATIC), 'utf8'));
      this.byName.set(name, { type: 'text/css', bytes: Buffer.from(theme + sheets.join('\n')) });
    }
    for (const name of readdirSync(new URL('scripts/', STATIC)).sort())
      this.byName.set(name, { type: 'text/javascript', bytes: readFileSync(new URL(`scripts/${name}`, STATIC)) });
    this.byName.set('logo', logo ?? defaultLogo(light));
    const hash = createHash('sha256');
    for (const { bytes } of this.byName.values()) hash.update(bytes);
    this.version = hash.digest('hex').slice(0, 12);
  }

  get(name: string): Asset | undefined {
    return this.byName.get(name);
  }

  pathOf(name: string): string {
    return `/assets/${this.version}/${name}`;
  }
}

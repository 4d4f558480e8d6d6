import { parseWebUrl } from '../../common/index.js';
import { badParameter } from './HttpError.js';

/** Reads a query string. An empty value counts as none, since forms send their empty fields. */
export class Parameters {
  private readonly values: URLSearchParams;

  constructor(queryString: string) {
    this.values = new URLSearchParams(queryString);
  }

  get names(): string[] {
    return [...this.values.keys()];
  }

  text(name: string): string | undefined {
    const values = this.values.getAll(name);
    if (values.length > 1) throw badParameter(name, 'is given more than once');
    return values[0] || undefined;
  }

  /** The values of all those whose names begin with this, by their whole names. */
  textsUnder(prefix: string): Record<string, string | undefined> {
    const names = [...this.values.keys()].filter((name) => name.startsWith(prefix));
    return Object.fromEntries(names.map((name) => [name, this.text(name)]));
  }

  /** It must be there, but may be empty. */
  requiredText(name: string): string {
    if (!this.values.has(name)) throw badParameter(name, 'is missing');
    return this.text(name) ?? '';
  }

  webUrl(name: string): string {
    const url = parseWebUrl(this.requiredText(name));
    if (!url) throw badParameter(name, 'must be a whole URL, starting with http:// or https://');
    return url.href;
  }

  wholeNumber(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!/^\d{1,15}$/.test(text)) throw badParameter(name, 'must be a whole number, from 1');
    return Number(text);
  }

  /** The first choice is the default. */
  oneOf<const Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const text = this.text(name)?.toLowerCase() ?? choices[0];
    const choice = choices.find((each) => each === text);
    if (choice === undefined) throw badParameter(name, `must be ${choices.join(' or ')}`);
    return choice;
  }

  flag(name: string): boolean | undefined {
    const text = this.text(name)?.toLowerCase();
    if (text === undefined) return undefined;
    if (!['true', '1', 'false', '0'].includes(text)) throw badParameter(name, 'must be true or false');
    return text === 'true' || text === '1';
  }
}

import { unescape } from 'node:querystring';
import { targetOf } from './normalise.js';
import { Wildcard } from './Wildcard.js';

/** A pattern of `include`, `exclude` or `rules`. It matches anywhere in a URL or, if it starts with a slash, in its path and query. */
export class UrlPattern {
  private readonly wildcard: Wildcard;

  constructor(readonly text: string) {
    this.wildcard = new Wildcard(`*${text.toLowerCase()}`);
  }

  matches(url: string): boolean {
    const subject = this.text.startsWith('/') ? targetOf(url) : url;
    return (
      this.wildcard.matches(subject.toLowerCase()) ||
      (subject.includes('%') && this.wildcard.matches(unescape(subject).toLowerCase()))
    );
  }
}

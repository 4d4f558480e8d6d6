import type { Attributes } from '../Attributes.js';
import type { Tag } from '../ElementVisitor.js';

export type DateRole = 'published' | 'modified';

/** A date for programs, on an element among the text. */
export interface MarkedDate {
  line: number;
  value: string;
  role?: DateRole;
}

const MAX_MARKS = 200;
/** These are matched against the last part of a name such as `article:published_time` or `DC.date.issued`. */
const PUBLISHED_NAME =
  /(?:^|[.:_-])(?:(?:date_?|first_?)?published(?:[_-]?(?:time|date|at|on))?|pub(?:lish|lication)?[_-]?(?:date|time)|issued|release_date)$/;
const MODIFIED_NAME = /(?:^|[.:_-])(?:date_?|last_?)?(?:modified|updated?|revised)(?:[_-]?(?:time|date|at|on))?$/;
const PLAIN_NAME = /^(?:(?:dc|dcterms|citation|sailthru|article)[.:_])?(?:date|(?:date\.?)?created|creation[_-]?date)$/;

function roleNamed(name: string): DateRole | undefined {
  return PUBLISHED_NAME.test(name) ? 'published' : MODIFIED_NAME.test(name) ? 'modified' : undefined;
}

/** Collects the dates that a page's markup gives, as they are written. */
export class DateMarkup {
  /** From meta tags. A `plain` one does not say what happened on its day. */
  readonly declared: Record<DateRole | 'plain', string[]> = { published: [], modified: [], plain: [] };
  readonly marks: MarkedDate[] = [];
  /** The text of each script of JSON-LD. */
  readonly linkedData: string[] = [];

  /** `line` is the line of text that the element is in. */
  open(tag: Tag, attributes: Attributes, line: number): void {
    if (tag.name === 'meta' && !attributes.has('itemprop')) this.readMeta(attributes);
    else if (tag.name === 'time' || attributes.has('itemprop') || attributes.has('datetime'))
      this.readMark(tag, attributes, line);
  }

  private readMeta(attributes: Attributes): void {
    const name = attributes.keyword('property') || attributes.keyword('name');
    const role = roleNamed(name) ?? (PLAIN_NAME.test(name) ? 'plain' : undefined);
    if (role) this.declared[role].push(attributes.get('content') ?? '');
  }

  private readMark(tag: Tag, attributes: Attributes, line: number): void {
    if (this.marks.length >= MAX_MARKS || tag.name === 'ins' || tag.name === 'del') return;
    const value = attributes.get('datetime') ?? attributes.get('content') ?? attributes.get('title');
    if (value === undefined) return;
    const properties = attributes.keyword('itemprop');
    const names = `${properties} ${attributes.keyword('class')}`.split(/\s+/).map(roleNamed);
    const role = names.includes('published') || attributes.has('pubdate') ? 'published' : names.find(Boolean);
    // Another property, such as the start of an event, is no date of the page.
    if (!role && properties !== '' && properties !== 'datecreated') return;
    if (role && tag.name === 'meta' && line === 0) this.declared[role].push(value);
    else this.marks.push({ line, value, role });
  }
}

import { clip, tidy } from '../../document/whitespace.js';
import { type FieldSelector, SelectorMatcher } from '../../platform/ContentSelectors.js';
import { customValue } from '../../schema/fields/custom.js';
import type { Attributes } from './Attributes.js';
import type { ElementVisitor, Tag } from './ElementVisitor.js';

const MAX_VALUES = 20;
const MAX_VALUE_LENGTH = 200;

interface OpenField {
  name: string;
  attribute?: string;
  matcher: SelectorMatcher;
  values: Set<string>;
  /** The element whose text is being read. */
  reading?: { depth: number; text: string };
}

/** Takes the values of the owner's fields from the elements that their selectors match. */
export class FieldCollector implements ElementVisitor {
  private readonly fields: OpenField[];

  constructor(selectors: Readonly<Record<string, FieldSelector>>) {
    this.fields = Object.entries(selectors).map(([name, { selector, attribute }]) => ({
      name,
      attribute: attribute?.toLowerCase(),
      matcher: new SelectorMatcher([selector]),
      values: new Set(),
    }));
  }

  open(tag: Tag, attributes: Attributes, depth: number): void {
    for (const field of this.fields) {
      if (field.reading && (tag.isBlock || tag.name === 'br')) field.reading.text += ' ';
      if (!field.matcher.matches(tag, attributes, depth)) continue;
      const attribute = field.attribute ?? (tag.name === 'meta' ? 'content' : undefined);
      if (attribute === undefined) field.reading ??= { depth, text: '' };
      else add(field, attributes.get(attribute) ?? '');
    }
  }

  close(_tag: Tag, depth: number): void {
    for (const field of this.fields) {
      if (field.reading?.depth !== depth) continue;
      add(field, field.reading.text);
      field.reading = undefined;
    }
  }

  text(text: string): void {
    for (const { reading } of this.fields) if (reading) reading.text += text;
  }

  /** As the schema's `custom` field holds them. */
  values(): string[] {
    return this.fields.flatMap(({ name, values }) => [...values].map((value) => customValue(name, value)));
  }
}

function add({ values }: OpenField, text: string): void {
  const value = clip(tidy(text), MAX_VALUE_LENGTH);
  if (value !== '' && values.size < MAX_VALUES) values.add(value);
}

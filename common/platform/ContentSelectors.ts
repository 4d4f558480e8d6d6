import { AttributeAction, type AttributeSelector, parse, type Selector, SelectorType } from 'css-what';
import { hostOf } from './urls/normalise.js';

/** Where a field's value stands: in an attribute of the elements that match, or else in their text. */
export interface FieldSelector {
  selector: string;
  attribute?: string;
}

/** CSS selectors by which an owner names the content of pages, what is not, and the values of fields. */
export interface ContentSelectors {
  keep: readonly string[];
  drop: readonly string[];
  /** These two are left out when they are empty. */
  fields?: Readonly<Record<string, FieldSelector>>;
  byHost?: Readonly<Partial<Record<string, { keep?: readonly string[]; drop?: readonly string[] }>>>;
}

/** Just the selectors of some settings, always in the same form, since indexes are told apart by it. */
export function selectorsIn({
  keep = [],
  drop = [],
  fields = {},
  byHost = {},
}: Partial<ContentSelectors>): ContentSelectors {
  const hasAny = (record: object): boolean => Object.keys(record).length > 0;
  return { keep, drop, ...(hasAny(fields) && { fields }), ...(hasAny(byHost) && { byHost }) };
}

/** Those for one page. Its site's `keep` takes the place of the general one, and its `drop` adds to that. */
export function selectorsFor(selectors: ContentSelectors, url: string): ContentSelectors {
  const site = selectors.byHost?.[hostOf(url)];
  if (!site) return selectors;
  return { ...selectors, keep: site.keep ?? selectors.keep, drop: [...selectors.drop, ...(site.drop ?? [])] };
}

/** What a selector can ask of an element. */
interface Tag {
  name: string;
}

interface Attributes {
  get(name: string): string | undefined;
}

/** One compound selector, such as `div.note`, and how the next one is tied to it. */
interface Step {
  tests: ((tag: Tag, attributes: Attributes) => boolean)[];
  isFirst: boolean;
  next?: 'child' | 'descendant';
}

const COMPARISONS: Partial<Record<AttributeAction, (found: string, wanted: string) => boolean>> = {
  [AttributeAction.Exists]: () => true,
  [AttributeAction.Equals]: (found, wanted) => found === wanted,
  [AttributeAction.Element]: (found, wanted) => found.split(/\s+/).includes(wanted),
  [AttributeAction.Start]: (found, wanted) => found.startsWith(wanted),
  [AttributeAction.End]: (found, wanted) => found.endsWith(wanted),
  [AttributeAction.Any]: (found, wanted) => found.includes(wanted),
};

/** Matches selectors against elements as they open, with no tree. Throws for a selector that would need one. */
export class SelectorMatcher {
  private readonly steps: Step[];
  /** By depth: the steps that the children of the element open there may take. */
  private readonly reachable: number[][] = [];
  private readonly firstSteps: number[];

  constructor(selectors: readonly string[]) {
    this.steps = selectors.flatMap((selector) => parse(selector)).flatMap(stepsOf);
    this.firstSteps = this.steps.flatMap((step, number) => (step.isFirst ? [number] : []));
  }

  /** Must be called for every element, in order. */
  matches(tag: Tag, attributes: Attributes, depth: number): boolean {
    const candidates = this.reachable[depth - 1] ?? this.firstSteps;
    const reachable = new Set<number>();
    let matched = false;
    for (const number of candidates) {
      const step = this.steps[number];
      if (step.isFirst || this.steps[number - 1].next === 'descendant') reachable.add(number);
      if (!step.tests.every((test) => test(tag, attributes))) continue;
      if (step.next) reachable.add(number + 1);
      else matched = true;
    }
    this.reachable[depth] = [...reachable];
    return matched;
  }
}

export function isUsableSelector(selector: string): boolean {
  try {
    new SelectorMatcher([selector]);
    return true;
  } catch {
    return false;
  }
}

function stepsOf(parts: Selector[]): Step[] {
  const steps: Step[] = [{ tests: [], isFirst: true }];
  for (const part of parts) {
    const step = steps[steps.length - 1];
    if (part.type === SelectorType.Child || part.type === SelectorType.Descendant) {
      step.next = part.type === SelectorType.Child ? 'child' : 'descendant';
      steps.push({ tests: [], isFirst: false });
    } else if (part.type === SelectorType.Tag) {
      const name = part.name.toLowerCase();
      step.tests.push((tag) => tag.name === name);
    } else if (part.type === SelectorType.Attribute) {
      step.tests.push(attributeTest(part));
    } else if (part.type !== SelectorType.Universal) {
      throw new Error(`unsupported selector: ${part.type}`);
    }
  }
  return steps;
}

function attributeTest({ name, action, value, ignoreCase }: AttributeSelector): Step['tests'][number] {
  const compare = COMPARISONS[action];
  if (!compare) throw new Error(`unsupported comparison: ${action}`);
  const spell = (text: string): string => (ignoreCase === true ? text.toLowerCase() : text);
  return (_tag, attributes) => {
    const found = attributes.get(name.toLowerCase());
    return found !== undefined && compare(spell(found), spell(value));
  };
}

import * as v from 'valibot';
import { type FieldSelector, isUsableSelector } from '../ContentSelectors.js';
import type { UrlRule } from '../urls/UrlRules.js';
import { fileSetting, numberBetween, section, someText, textList, yesOrNo } from './definition.js';

/** As a pattern, any of these would match nothing, and say nothing of it. */
const REGULAR_EXPRESSION = /^\^|\\|\/\.[*+]|\([^)]*\|[^)]*\)|\[\^?\w-\w|\[\^/;
const SELECTOR_SYNTAX = 'made of tags, #ids, .classes and [attributes], joined by spaces, > or commas';
const PATTERN_SYNTAX =
  'must be a part of a URL such as /docs/*/old, in which * is any text and a final $ the end, not a regular expression';

const isPattern = (text: string): boolean => !REGULAR_EXPRESSION.test(text);
const pattern = v.pipe(someText, v.check(isPattern, PATTERN_SYNTAX));

export const patternList = v.pipe(textList, v.checkItems(isPattern, PATTERN_SYNTAX));

export const selectorList = v.pipe(
  textList,
  v.check((list) => list.every(isUsableSelector), `must be CSS selectors ${SELECTOR_SYNTAX}`),
);

const rule = v.pipe(
  section({
    match: pattern,
    boost: v.optional(numberBetween(0, 1000, false)),
    index: v.optional(yesOrNo),
    follow: v.optional(yesOrNo),
    labels: v.optional(textList),
  }),
  v.check((given) => Object.keys(given).length > 1, 'must have boost, index, follow or labels beside match'),
);

const selector = v.pipe(someText, v.check(isUsableSelector, `must be a CSS selector ${SELECTOR_SYNTAX}`));
const markupName = v.pipe(someText, v.regex(/^[\w:.-]+$/, 'must be a name such as author or og:type'));

const writtenSource = v.pipe(
  section({ selector: v.optional(selector), attribute: v.optional(markupName), meta: v.optional(markupName) }),
  v.check(
    (given) => (given.selector === undefined) !== (given.meta === undefined),
    'must have either selector or meta',
  ),
  v.transform(({ selector, attribute, meta }): FieldSelector => {
    if (selector !== undefined) return attribute === undefined ? { selector } : { selector, attribute };
    return { selector: `meta[name="${meta}" i], meta[property="${meta}" i]`, attribute: 'content' };
  }),
);

const fieldSource = v.lazy((given) =>
  typeof given === 'string'
    ? v.pipe(
        selector,
        v.transform((text): FieldSelector => ({ selector: text })),
      )
    : writtenSource,
);

/** A field's name is an operator too. */
const OPERATORS = ['site', 'lang', 'after', 'before', 'filetype', 'intitle', 'inurl', 'label', 'http', 'https'];

const fieldName = v.pipe(
  v.string(),
  v.trim(),
  v.toLowerCase(),
  v.regex(/^[a-z][a-z\d_]{0,39}$/, 'must be a name of up to 40 letters, digits and underscores'),
  v.check((name) => !OPERATORS.includes(name), 'is the name of a query operator, so choose another'),
);

export const ruleSettings = {
  rules: fileSetting<UrlRule[]>(
    v.array(rule, 'must be a list of rules in square brackets'),
    [],
    'boost, bury, label or leave out pages by URL pattern',
  ),
};

export const fieldSettings = {
  fields: fileSetting<Record<string, FieldSelector>>(
    v.record(fieldName, fieldSource, 'must be an object of names and selectors'),
    {},
    'values to filter and count by, each from a CSS selector or a meta tag',
  ),
};

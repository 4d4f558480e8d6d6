import * as v from 'valibot';
import { parseWebUrl } from '../urls/normalise.js';
import {
  fileSetting,
  listSetting,
  numberBetween,
  oneOf,
  optionalSetting,
  setting,
  someText,
  switchSetting,
  textList,
  yesOrNo,
} from './definition.js';

export const DEFAULT_QUERY_BUDGET = 10_000_000;

const GROUP_EXAMPLE = 'a list of two or more texts, or one text with commas such as "k8s, kubernetes"';

const synonymGroup = v.pipe(
  v.union([v.array(v.string()), v.string()], `must be ${GROUP_EXAMPLE}`),
  v.transform((group) => (typeof group === 'string' ? group.split(',') : group)),
  v.transform((group) => group.map((entry) => entry.trim()).filter(Boolean)),
  v.minLength(2, `must be ${GROUP_EXAMPLE}`),
);

const pinnedUrls = v.pipe(
  textList,
  v.check((urls) => urls.every((url) => parseWebUrl(url)), 'must be whole URLs, starting with http:// or https://'),
);

const pins = v.pipe(
  v.custom<unknown>((value) => !Array.isArray(value), 'must be an object from queries to URLs, not a list'),
  v.record(v.string(), pinnedUrls, 'must be an object from queries to URLs'),
);

/** What shapes results. Every command that searches takes these. */
export const searchSettings = {
  synonyms: fileSetting<string[][]>(v.array(synonymGroup, 'must be a list of groups'), [], 'words that mean the same'),
  pins: fileSetting<Record<string, string[]>>(pins, {}, 'the pages that come first for certain queries'),
  queryBudget: setting(
    'N',
    numberBetween(1000, Infinity, true),
    DEFAULT_QUERY_BUDGET,
    'the most work for one search, in postings read; past it the best so far is shown',
  ),
};

const fieldFilters: v.GenericSchema<unknown, string[] | undefined> = v.pipe(
  textList,
  v.check((list) => list.every((each) => /^[^=]+=./.test(each)), 'must be a name and a value, such as team=sales'),
);

const filterSettings = {
  site: optionalSetting('HOST', someText, 'only pages of this host, or under a path of it'),
  language: optionalSetting('TAG', someText, 'only pages in this language'),
};

/** For one run of `search`. */
export const querySettings = {
  page: setting('N', numberBetween(1, 1000, true), 1, 'which page of results'),
  size: setting('N', numberBetween(1, 100, true), 10, 'results a page'),
  ...filterSettings,
  after: optionalSetting('DATE', someText, 'only pages from this year, month or day on, such as 2025-06'),
  before: optionalSetting('DATE', someText, 'only pages from before it'),
  sort: setting('ORDER', oneOf(['relevance', 'date']), 'relevance', 'relevance, or date for the newest first'),
  label: optionalSetting('NAME', someText, 'only pages to which a rule gives this label'),
  field: { ...listSetting('NAME=VALUE', 'only pages with this value in a field'), schema: fieldFilters },
  fold: optionalSetting(
    'yes|no',
    yesOrNo,
    'one result for the copies, versions and translations of a page (default: yes)',
  ),
  copiesOf: optionalSetting('URL', someText, 'only this result and the pages that it stands for'),
  group: optionalSetting('yes|no', yesOrNo, 'one result for each host (default: with more than 20 hosts)'),
  mode: setting('MODE', oneOf(['hybrid', 'words']), 'hybrid', 'words leaves meaning out, where the index has it'),
  explain: switchSetting("show each result's score by word, field and PageRank"),
  verbatim: switchSetting('do not correct the spelling'),
};

/** For one run of `eval`. */
export const evalSettings = {
  ...filterSettings,
  minMrr: optionalSetting('X', numberBetween(0, 1, false), 'fail if MRR@10 is lower'),
  minNdcg: optionalSetting('X', numberBetween(0, 1, false), 'fail if nDCG@10 is lower'),
  worst: setting('N', numberBetween(0, Infinity, true), 10, 'how many of the worst queries to list'),
};

import {
  crawlSettings,
  deadLetterSettings,
  evalSettings,
  exportSettings,
  fieldSettings,
  indexRunSettings,
  indexSettings,
  pageLimitSettings,
  perSiteSettings,
  querySettings,
  removeSettings,
  reportSettings,
  ruleSettings,
  searchSettings,
  semanticSettings,
  serveSettings,
  type SettingGroup,
  startSettings,
  threadSettings,
} from '../../common/index.js';

export interface CommandDescription {
  /** The command's code is `run` in `commands/<name>Command.ts`, loaded only when it is used. */
  name: string;
  operands?: string;
  summary: string;
  settings: SettingGroup;
  /** Changed settings for crawling, indexing and searching take effect while it runs. */
  followsSettings?: boolean;
}

const crawling = { ...crawlSettings, ...pageLimitSettings, ...threadSettings };
const indexing = { ...indexSettings, ...fieldSettings, ...perSiteSettings, ...threadSettings };
const searching = { ...searchSettings, ...ruleSettings, ...fieldSettings, ...perSiteSettings };
const serving = { ...serveSettings, ...searching, ...threadSettings };

export const COMMANDS: readonly CommandDescription[] = [
  {
    name: 'start',
    followsSettings: true,
    operands: '[URL...]',
    summary: 'crawl, index and serve, all at once',
    settings: { ...crawling, ...indexing, ...indexRunSettings, ...semanticSettings, ...serving, ...startSettings },
  },
  {
    name: 'crawl',
    followsSettings: true,
    operands: '[URL...]',
    summary: 'fetch and store pages',
    settings: { ...crawling, ...reportSettings },
  },
  {
    name: 'index',
    summary: 'make the stored pages searchable',
    settings: { ...indexing, ...indexRunSettings, ...semanticSettings, ...deadLetterSettings, ...reportSettings },
  },
  { name: 'serve', followsSettings: true, summary: 'serve the search page and the API', settings: serving },
  {
    name: 'search',
    operands: '<QUERY...>',
    summary: 'search from the terminal',
    settings: { ...querySettings, ...searching, ...reportSettings },
  },
  {
    name: 'mcp',
    followsSettings: true,
    summary: 'let an assistant search and read, over stdio',
    settings: { ...searching, name: serveSettings.name },
  },
  { name: 'why', operands: '<URL>', summary: 'tell what became of a URL', settings: reportSettings },
  { name: 'status', summary: 'sum up the crawl and the index, by host', settings: reportSettings },
  { name: 'check', summary: 'verify the stored pages and the index', settings: reportSettings },
  {
    name: 'eval',
    operands: '<FILE>',
    summary: 'score the index on judged queries',
    settings: { ...evalSettings, ...searching, ...reportSettings },
  },
  {
    name: 'remove',
    operands: '<TARGET...>',
    summary: 'take a URL, a prefix (ending in *) or a host out for good',
    settings: { ...removeSettings, ...indexing, ...reportSettings },
  },
  {
    name: 'export',
    operands: '<FILE>',
    summary: 'write the stored pages as WARC or JSON Lines; - is standard output',
    settings: { ...exportSettings, ...reportSettings },
  },
  {
    name: 'import',
    operands: '<FILE...>',
    summary: 'store the HTML pages of WARC files',
    settings: { ...pageLimitSettings, ...threadSettings, ...reportSettings },
  },
  {
    name: 'migrate',
    summary: 'copy the data folder into a cluster, and index it there',
    settings: { ...indexing, ...reportSettings },
  },
];

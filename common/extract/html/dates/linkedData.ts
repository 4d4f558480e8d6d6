import type { DateRole } from './DateMarkup.js';

type Node = Partial<Record<string, unknown>>;

/** These have dates of their own, which are not the page's. */
const OTHER_TYPE = /Comment|ImageObject|WebSite|Organization|Person|Product|Book|Movie|Event|CollectionPage/;
const MAX_DEPTH = 4;

/** The dates that JSON-LD gives for the page itself, an article's before those of the page around it. */
export function linkedDates(scripts: string[]): Record<DateRole, string[]> {
  if (scripts.length === 0) return { published: [], modified: [] };
  const nodes = scripts.filter((script) => script.includes('"date')).flatMap((script) => subjectsOf(parse(script), 0));
  const isPage = (node: Node): number => Number(typesOf(node).endsWith('Page'));
  const own = nodes.filter((node) => !OTHER_TYPE.test(typesOf(node))).sort((a, b) => isPage(a) - isPage(b));
  const valuesOf = (key: string): string[] => own.map((node) => node[key]).filter((value) => typeof value === 'string');
  return { published: [...valuesOf('datePublished'), ...valuesOf('dateCreated')], modified: valuesOf('dateModified') };
}

const typesOf = (node: Node): string =>
  [node['@type']]
    .flat()
    .filter((type) => typeof type === 'string')
    .join();

function parse(script: string): unknown {
  try {
    // Templates put line breaks into strings, and wrap the whole in a comment or CDATA.
    return JSON.parse(
      script.slice(script.search(/\{|\[\s*\{/), script.search(/[}\]][^}\]]*$/) + 1).replace(/\s/g, ' '),
    );
  } catch {
    return undefined;
  }
}

function subjectsOf(value: unknown, depth: number): Node[] {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((each) => subjectsOf(each, depth + 1));
  const node = value as Node;
  return [node, ...subjectsOf(node['@graph'], depth + 1), ...subjectsOf(node.mainEntity, depth + 1)];
}

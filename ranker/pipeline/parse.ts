import { allOf, exclusionMatch, isPlain } from '../query/itemMatches.js';
import { type ParsedQuery, parseQuery } from '../query/parseQuery.js';
import { type SearchContext, STRICT } from '../context/SearchContext.js';

/** `java -version` looks like `jaguar -car`. It is a command line if a page with all its words has that hyphen too. */
export async function readQuery(text: string, context: SearchContext): Promise<ParsedQuery> {
  const parsed = context.parse(text);
  const option = parsed.excluded.find(isPlain);
  if (!option) return parsed;
  const literal = parseQuery(text, true);
  const passages = await context.textsOf({
    ...context.plan({ clauses: [[option]], excluded: [] }, STRICT),
    match: allOf([context.plan(literal, STRICT).match, exclusionMatch(option)]),
  });
  const [name] = optionsIn(`-${option.text}`);
  return passages.flatMap(optionsIn).includes(name) ? literal : parsed;
}

function optionsIn(text: string): string[] {
  return text.match(/(?<![^\s[(|])-[\p{L}\p{N}_-]+/gu) ?? [];
}

import type { Commit } from '../StateStore.js';
import { encodeMessage } from './messageCodec.js';
import type { Batch } from './Journal.js';
import { type Command, type Layout, splitAt, URL_KINDS } from './layout.js';

export interface Author {
  id: string;
  isAlone: boolean;
  holds(host: string): boolean;
}

/** Sorts the changes of a commit, given as JSON, by the slots that they go to. */
export function buildBatch(
  layout: Layout,
  crawler: Author,
  stamp: number,
  changes: readonly [key: string, json: string | undefined][],
  { counts, messages, messagesDone, seedChanges }: Commit,
): Batch {
  const { control } = layout;
  const batch: Batch = { stamp, byHost: [], control: [], loose: [], owners: [], messages: [], seedChanges };
  const byHost = new Map<string, Command[]>();
  const listed = new Set<string>();
  const addToHost = (host: string, commands: Command[]): void => {
    if (!crawler.holds(host)) throw new Error(`A crawler changed ${host}, which it does not hold.`);
    if (!byHost.get(host)?.push(...commands)) byHost.set(host, commands);
  };
  for (const [key, json] of changes) {
    const place = layout.placeOf(key);
    const [kind] = splitAt(key, ':');
    const commands = place.write(json, crawler.isAlone);
    if (place.host !== undefined) addToHost(place.host, commands);
    else if (kind === 'content' && json && !crawler.isAlone) batch.owners.push([layout.loose(key), json]);
    else (place.isControl ? batch.control : batch.loose).push(...commands);
    // Scans go through the hosts that have had a key of their kind.
    if (json && URL_KINDS.includes(kind) && listed.size < listed.add(`${kind} ${place.host}`).size)
      batch.control.push(['sadd', `${control}hosts:${kind}`, place.host as string]);
  }
  for (const [host, count] of messagesDone)
    addToHost(host, [['ltrim', `${layout.host(host)}errands`, String(count), '-1']]);
  for (const [name, count] of Object.entries(counts))
    batch.control.push(['hincrby', `${control}total`, name, String(count)]);
  if (counts.pages) batch.control.push(['hincrby', `${control}allowances`, crawler.id, String(-counts.pages)]);
  batch.control.push(['zadd', `${control}counters`, 'gt', String(stamp), 'sequence']);
  batch.byHost = [...byHost];
  batch.messages = [...messages].map(([host, list]) => [host, list.map(encodeMessage)]);
  return batch;
}

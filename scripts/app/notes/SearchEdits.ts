import { DowserError, type Edits, InputError, pause } from '../../../common/index.js';
import type { SearchSettings } from '../../../ranker/index.js';
import type { NoteStore } from './NoteStore.js';

const NOTE = 'edits';
/** How long a search waits for them, at first and once it has some. */
const PATIENCE_MS = { first: 3000, later: 250 };
const NO_EDITS: Edits = { pins: [], synonyms: [], judged: [] };

type Entry = Edits[keyof Edits][number];

const identityOf = (entry: Entry): string =>
  JSON.stringify(
    Array.isArray(entry) ? entry.map((word) => word.toLowerCase()).sort() : [entry.query.toLowerCase(), entry.url],
  );

/** Pins, synonyms and judged queries from the browser. They lie with the data, so the owner's file is never written. */
export class SearchEdits {
  private last?: Edits;
  private reading?: Promise<unknown>;

  constructor(private readonly notes: NoteStore) {}

  async read(): Promise<Edits> {
    return (this.last = (await this.notes.read<Edits>(NOTE)) ?? NO_EDITS);
  }

  /** For searches, which go on while a cluster's Redis is down or hangs. */
  async readOrLast(): Promise<Edits> {
    if (!this.reading) {
      const ended = new AbortController();
      this.reading = this.read()
        .catch((error: Error) => (error instanceof DowserError ? undefined : Promise.reject(error)))
        .finally(() => {
          this.reading = undefined;
          ended.abort();
        });
      await Promise.race([this.reading, pause(PATIENCE_MS[this.last ? 'later' : 'first'], ended.signal)]);
    }
    return this.last ?? NO_EDITS;
  }

  async change(list: keyof Edits, entry: Entry, isRemoval: boolean): Promise<void> {
    await this.notes.update<Edits>(NOTE, (edits = NO_EDITS) => {
      const others = (edits[list] as Entry[]).filter((other) => identityOf(other) !== identityOf(entry));
      if (isRemoval && others.length === edits[list].length)
        throw new InputError('No such entry was made here. One in the settings file is removed there.');
      return { ...edits, [list]: isRemoval ? others : [...others, entry] };
    });
  }

  /** For `migrate`. It may be repeated. */
  async copyTo(other: SearchEdits): Promise<void> {
    const edits = await this.read();
    for (const list of ['pins', 'synonyms', 'judged'] as const)
      for (const entry of edits[list]) await other.change(list, entry, false);
  }
}

/** A page that was pinned in the browser comes before those of the file. */
export function withEdits<Settings extends SearchSettings>(settings: Settings, edits: Edits): Settings {
  const pins = new Map(Object.entries(settings.pins ?? {}));
  for (const { query, url } of edits.pins.toReversed()) pins.set(query, [url, ...(pins.get(query) ?? [])]);
  return { ...settings, pins: Object.fromEntries(pins), synonyms: [...(settings.synonyms ?? []), ...edits.synonyms] };
}

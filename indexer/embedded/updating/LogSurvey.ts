import { type ContentSelectors, EXTRACTORS, hashText, hostOf, type LogRecord } from '../../../common/index.js';
import { KeyTable } from '../../support/KeyTable.js';
import { Aliases } from '../reading/Aliases.js';
import type { Pacer } from '../../support/Pacer.js';

const DELETION = -1;
const ALIAS = -2;

/** What a stretch of the page log comes to: the last page, alias or deletion of each URL. It holds numbers only. */
export class LogSurvey {
  private readonly hostNames: string[] = [];
  private length = 0;
  private keys: Float64Array = new Float64Array(64);
  /** Twice the number of a page's host, plus one if the page is private; or DELETION or ALIAS. */
  private kinds: Int32Array = new Int32Array(64);
  /** The sequence of a page, or the target of an alias. */
  private values: Float64Array = new Float64Array(64);
  private table = new KeyTable(new Float64Array(0));
  pageCount = 0;
  /** About how many there are to index. */
  pageBytes = 0;
  /** The owner has removed a page, so nothing of any deleted page may stay on disk. */
  erases = false;

  static async of(records: Iterable<LogRecord>, selectors: ContentSelectors, pacer: Pacer): Promise<LogSurvey> {
    const survey = new LogSurvey();
    const hostNumbers = new Map<string, number>();
    for (const record of records) {
      if (record.kind === 'page') {
        const { key, header, sequence } = record;
        const host = hostOf(header.url);
        if (!hostNumbers.has(host)) hostNumbers.set(host, survey.hostNames.push(host) - 1);
        survey.add(key, (hostNumbers.get(host) as number) * 2 + Number(header.private === true), sequence);
        survey.pageBytes += EXTRACTORS.isOutdated(header, selectors) ? record.rawLength : record.parsedLength;
      } else if (record.kind === 'alias') {
        survey.add(record.key, ALIAS, hashText(record.target));
      } else if (record.kind === 'deletion') {
        survey.add(record.key, DELETION, 0);
        survey.erases ||= record.erase === true;
      }
      if (pacer.isDue) await pacer.pause();
    }
    survey.table = new KeyTable(survey.keys.subarray(0, survey.length));
    survey.forEachPage(() => survey.pageCount++);
    return survey;
  }

  get isEmpty(): boolean {
    return this.length === 0;
  }

  touches(key: number): boolean {
    return this.table.indexOf(key) >= 0;
  }

  /** The sequence of the page that a URL ends up as; `gone` if it ends up as none; undefined if it is untouched. */
  fateOf(key: number): number | 'gone' | undefined {
    const entry = this.table.indexOf(key);
    if (entry < 0) return undefined;
    return this.kinds[entry] >= 0 ? this.values[entry] : 'gone';
  }

  forEachPage(visit: (host: string, key: number, sequence: number, isPrivate: boolean) => void): void {
    this.forEachFinal(
      (key, kind, value) => kind >= 0 && visit(this.hostNames[kind >> 1], key, value, (kind & 1) === 1),
    );
  }

  /** `aliases` as this stretch leaves them; the same object if it changes none. */
  update(aliases: Aliases): Aliases {
    const sources: number[] = [];
    const targets: number[] = [];
    const add = (source: number, target: number): void => {
      sources.push(source);
      targets.push(target);
    };
    aliases.sources.forEach((source, at) => this.touches(source) || add(source, aliases.targets[at]));
    const kept = sources.length;
    this.forEachFinal((key, kind, value) => kind === ALIAS && add(key, value));
    const isSame = kept === aliases.sources.length && kept === sources.length;
    return isSame ? aliases : new Aliases(Float64Array.from(sources), Float64Array.from(targets));
  }

  private add(key: string, kind: number, value: number): void {
    if (this.length === this.keys.length) {
      const capacity = Math.ceil(this.length * 1.25);
      this.keys = grown(this.keys, new Float64Array(capacity));
      this.kinds = grown(this.kinds, new Int32Array(capacity));
      this.values = grown(this.values, new Float64Array(capacity));
    }
    this.keys[this.length] = hashText(key);
    this.kinds[this.length] = kind;
    this.values[this.length++] = value;
  }

  private forEachFinal(visit: (key: number, kind: number, value: number) => void): void {
    const { keys, kinds, values } = this;
    for (let entry = 0; entry < this.length; entry++) {
      if (this.table.indexOf(keys[entry]) === entry) visit(keys[entry], kinds[entry], values[entry]);
    }
  }
}

function grown<Column extends Float64Array | Int32Array>(old: Column, larger: Column): Column {
  larger.set(old);
  return larger;
}

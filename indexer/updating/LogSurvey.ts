import { hashText, hostOf, type LogRecord } from '../../common/index.js';
import { KeyTable } from '../format/KeyTable.js';
import { Aliases } from '../reading/Aliases.js';
import type { Pacer } from './Pacer.js';

const DELETION = -1;
const ALIAS = -2;

/** What a stretch of the page log comes to: the last page, alias or deletion of each URL. It holds numbers only. */
export class LogSurvey {
  private readonly hostNames: string[] = [];
  private readonly keys: number[] = [];
  /** Twice the number of a page's host, plus one if the page is private; or DELETION or ALIAS. */
  private readonly kinds: number[] = [];
  /** The sequence of a page, or the target of an alias. */
  private readonly values: number[] = [];
  private table = new KeyTable(new Float64Array(0));
  pageCount = 0;
  /** The owner has removed a page, so nothing of any deleted page may stay on disk. */
  erases = false;

  static async of(records: Iterable<LogRecord>, pacer: Pacer): Promise<LogSurvey> {
    const survey = new LogSurvey();
    const hostNumbers = new Map<string, number>();
    for (const record of records) {
      if (record.kind === 'page') {
        const host = hostOf(record.header.url);
        if (!hostNumbers.has(host)) hostNumbers.set(host, survey.hostNames.push(host) - 1);
        survey.add(
          record.key,
          (hostNumbers.get(host) as number) * 2 + Number(record.header.private === true),
          record.sequence,
        );
      } else if (record.kind === 'alias') {
        survey.add(record.key, ALIAS, hashText(record.target));
      } else if (record.kind === 'deletion') {
        survey.add(record.key, DELETION, 0);
        survey.erases ||= record.erase === true;
      }
      await pacer.pause();
    }
    survey.table = new KeyTable(Float64Array.from(survey.keys));
    survey.forEachPage(() => survey.pageCount++);
    return survey;
  }

  get isEmpty(): boolean {
    return this.keys.length === 0;
  }

  touches(key: number): boolean {
    return this.table.indexOf(key) >= 0;
  }

  /** Whether this page record is the last word on its URL. */
  isFinal(key: string, sequence: number): boolean {
    const entry = this.table.indexOf(hashText(key));
    return entry >= 0 && this.kinds[entry] >= 0 && this.values[entry] === sequence;
  }

  forEachPage(visit: (host: string, key: number, sequence: number, isPrivate: boolean) => void): void {
    this.forEachFinal(
      (key, kind, value) => kind >= 0 && visit(this.hostNames[kind >> 1], key, value, (kind & 1) === 1),
    );
  }

  /** Visits the URLs that end up as no page. */
  forEachGone(visit: (key: number) => void): void {
    this.forEachFinal((key, kind) => kind < 0 && visit(key));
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
    this.keys.push(hashText(key));
    this.kinds.push(kind);
    this.values.push(value);
  }

  private forEachFinal(visit: (key: number, kind: number, value: number) => void): void {
    this.keys.forEach((key, entry) => {
      if (this.table.indexOf(key) === entry) visit(key, this.kinds[entry], this.values[entry]);
    });
  }
}

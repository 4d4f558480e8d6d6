import type { CrawlStore } from '../../state/CrawlStore.js';

/** A view is given up only when it has been barren for this many pages. */
const LEAST_SUBJECTS = 3;

interface FamilyRecord {
  /** Rises with each barren page, and falls with each that gives something. At the trap limit the family is spent. */
  score: number;
  hasGiven?: boolean;
  subjects?: string[];
}

const UNSAMPLED: FamilyRecord = { score: 0 };

/** What the pages of each family have given so far. It is kept with its host's URLs, so it lasts and moves as they do. */
export class FamilyTable {
  constructor(private readonly store: Pick<CrawlStore, 'database' | 'plan'>) {}

  get limit(): number {
    return this.store.plan.trapLimit ?? 0;
  }

  isSpent(host: string, name: string, times = 1): boolean {
    const { score, subjects } = this.get(host, name);
    return score >= this.limit * times && (subjects === undefined || subjects.length >= LEAST_SUBJECTS);
  }

  hasGiven(host: string, name: string): boolean {
    return this.get(host, name).hasGiven === true;
  }

  /** Whether its latest pages have all given something. */
  isThriving(host: string, name: string): boolean {
    const { score, hasGiven = false } = this.get(host, name);
    return hasGiven && score === 0;
  }

  blame(host: string, name: string, weight: number, subject?: string): void {
    const record = this.get(host, name);
    const { subjects: known = [] } = record;
    const isWanted = subject !== undefined && known.length < LEAST_SUBJECTS && !known.includes(subject);
    this.put(host, name, {
      ...record,
      score: record.score + weight,
      subjects: isWanted ? [...known, subject] : record.subjects,
    });
  }

  /** However many barren pages came before, a spent family is tried again. */
  credit(host: string, name: string, weight: number): void {
    const record = this.get(host, name);
    const score = Math.max(Math.min(record.score, this.limit) - weight, 0);
    if (score !== record.score || !record.hasGiven) this.put(host, name, { ...record, score, hasGiven: true });
  }

  private get(host: string, name: string): FamilyRecord {
    return this.store.database.get<FamilyRecord>(`family:${host} ${name}`) ?? UNSAMPLED;
  }

  private put(host: string, name: string, record: FamilyRecord): void {
    this.store.database.put(`family:${host} ${name}`, record);
  }
}

/** A parameter is a family too, over all paths and combinations. */
export const parameterFamily = (name: string): string => `?${name.slice(0, 100)}`;

/** Counts the pages with a parameter that have no title of their own, whatever their text. */
export const untitledFamily = (name: string): string => `untitled ${parameterFamily(name)}`;

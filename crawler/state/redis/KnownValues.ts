const MOST_VALUES = 200_000;

export type Values = Map<string, string | undefined>;

/**
 * What a crawler has read from Redis or written to it. A value of a host that it holds stays true; any other is kept
 * only for a moment. To forget is to replace a map, so that a read that was under way fills the old one.
 */
export class KnownValues {
  private readonly byHost = new Map<string, Values>();
  private passing: Values = new Map();
  /** While the crawler is alone, this has everything. */
  private all?: Values;

  get isAlone(): boolean {
    return this.all !== undefined;
  }

  holds(host: string): boolean {
    return this.isAlone || this.byHost.has(host);
  }

  of(host: string | undefined): Values {
    return this.all ?? (host === undefined ? undefined : this.byHost.get(host)) ?? this.passing;
  }

  setAlone(isAlone: boolean): void {
    this.all = isAlone ? new Map() : undefined;
    this.passing = new Map();
  }

  lease(host: string): void {
    this.byHost.set(host, new Map());
  }

  release(host: string): void {
    this.byHost.delete(host);
  }

  /** Call it between commits, when Redis has all that was written here. */
  age(): void {
    this.passing = new Map();
    if (this.all && this.all.size > MOST_VALUES) this.all = new Map();
    let size = 0;
    for (const values of this.byHost.values()) size += values.size;
    if (size > MOST_VALUES) for (const host of this.byHost.keys()) this.lease(host);
  }
}

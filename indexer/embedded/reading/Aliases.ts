import type { IndexFile } from '../format/IndexFile.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import { KeyTable } from '../../support/KeyTable.js';

const MAX_HOPS = 32;

/** The URLs that redirect to, or are copies of, other URLs. Both are given by key hash. */
export class Aliases {
  private readonly table: KeyTable;

  constructor(
    readonly sources: Float64Array = new Float64Array(0),
    readonly targets: Float64Array = new Float64Array(0),
  ) {
    this.table = new KeyTable(sources);
  }

  static read(file?: IndexFile): Aliases {
    if (!file) return new Aliases();
    return file.once(
      'aliases',
      () => new Aliases(file.column('sources', Float64Array), file.column('targets', Float64Array)),
    );
  }

  /** The end of the chain of aliases that starts at `key`. A loop ends on an alias, which is no page. */
  resolve(key: number): number {
    let resolved = key;
    for (let hops = 0; hops < MAX_HOPS; hops++) {
      const index = this.table.indexOf(resolved);
      if (index < 0) break;
      resolved = this.targets[index];
    }
    return resolved;
  }

  encode(): Uint8Array[] {
    const writer = new IndexFileWriter();
    writer.section('sources', this.sources);
    writer.section('targets', this.targets);
    return writer.finish();
  }
}

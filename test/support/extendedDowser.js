import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { temporaryFolder } from './folders.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));

/** A copy of the built program, to be extended as a contributor would extend the source. */
export class ExtendedDowser {
  #root = temporaryFolder();
  /** For the `program` option of `startDowser`. */
  program = join(this.#root, 'dist/scripts/dowser.js');

  constructor() {
    for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(this.#root, name), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(this.#root, 'node_modules'), 'junction');
  }

  /** Puts a file of test/examples beside `listFile`, and its export at the end of the last list there. */
  add(example, listFile) {
    const path = join(this.#root, 'dist', listFile);
    cpSync(join(ROOT, 'test/examples', `${example}.js`), join(dirname(path), `${example}.js`));
    const list = readFileSync(path, 'utf8').replace(/,?\s*\](?=[^\]]*$)/, `, ${example}]`);
    writeFileSync(path, `import { ${example} } from './${example}.js';\n${list}`);
  }

  edit(file, before, after) {
    const path = join(this.#root, 'dist', file);
    writeFileSync(path, readFileSync(path, 'utf8').replace(before, after));
  }
}

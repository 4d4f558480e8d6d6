import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { temporaryFolder } from '../support/folders.js';

const CHECK = fileURLToPath(new URL('../../scripts/dev/importCircles.js', import.meta.url));

function check(files) {
  const root = temporaryFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return spawnSync(process.execPath, [CHECK, root], { encoding: 'utf8' });
}

describe('the check for import circles', () => {
  it('names circles of files and of folders at any depth, whatever the kind of import', () => {
    const { status, stderr } = check({
      'common/a.ts': "import type { B } from './b.js';",
      'common/b.ts': "export * from './c.js';",
      'common/c.ts': "type D = import('./d.js').D;",
      'common/d.ts': "await import('./a.js');",
      // No file here is in a circle, but the two folders are.
      'crawler/fetch/http/get.ts': "import '../robots/rules.js';",
      'crawler/fetch/http/headers.ts': '',
      'crawler/fetch/robots/rules.ts': '',
      'crawler/fetch/robots/load.ts': "import { type Headers } from '../http/headers.js';",
    });
    expect(status).to.equal(1);
    expect(stderr.match(/(?<=Import circle: ).*/g)).to.eql([
      'common/a.ts -> common/b.ts -> common/c.ts -> common/d.ts -> common/a.ts',
      'crawler/fetch/http/ -> crawler/fetch/robots/ -> crawler/fetch/http/',
    ]);
    expect(stderr).to.include('crawler/fetch/robots/load.ts imports crawler/fetch/http/headers.ts');
  });

  it('passes parts that stack', () => {
    const { status, stderr } = check({
      'ranker/index.ts': "import './query/parse.js'; import './weights.js';",
      'ranker/query/parse.ts': "import '../weights.js'; import 'node:fs';",
      'ranker/weights.ts': "// import './index.js';",
    });
    expect([status, stderr]).to.eql([0, '']);
  });
});

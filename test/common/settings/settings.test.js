import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { crawlSettings, InputError, readSettingsFile, SettingSources } from '#dist/common/index.js';
import { temporaryFolder } from '../../support/folders.js';

function fileOf(content) {
  const path = join(temporaryFolder(), 'dowser.json');
  writeFileSync(path, content);
  return readSettingsFile(path, Object.keys(crawlSettings));
}
const read = (flags, variables, content = '') =>
  new SettingSources(flags, variables, fileOf(content)).read(crawlSettings);

describe('settings', () => {
  it('takes a flag over a variable over the file over the default', () => {
    const variables = {
      DOWSER_MAX_PAGES: '2',
      DOWSER_DELAY: ' 0.5 ',
      DOWSER_EXCLUDE: '/a /b',
      DOWSER_TIMEOUT: '',
      DOWSER_REFRESH: 'Yes',
    };
    const settings = read({ maxPages: '1' }, variables, '{ "maxPages": 3, "delay": 3, "timeout": 3 }');
    expect(settings).to.deep.include({
      maxPages: 1,
      delay: 0.5,
      timeout: 3,
      concurrency: 32,
      exclude: ['/a', '/b'],
      refresh: true,
    });
  });

  it('reads a file the same however it was saved or typed', () => {
    const untidy =
      '\uFEFF// ours\r\n{\r\n  "MAX-PAGES": " 7 ",\r\n  Scope: "Domain ", include: "/docs/", delay: null,\r\n}\r\n';
    for (const content of [untidy, Buffer.from(untidy, 'utf16le')]) {
      expect(read({}, {}, content)).to.deep.include({
        maxPages: 7,
        scope: 'domain',
        include: ['/docs/'],
        delay: undefined,
      });
    }
  });

  it('names the place of a wrong value', () => {
    expect(() => read({ maxPages: '1.5' })).to.throw(InputError, '--max-pages must be a whole number of 0 or more');
    expect(() => read({ delay: '1,5' })).to.throw(InputError, '--delay must be a number');
    expect(() => read({}, { DOWSER_SCOPE: 'all' })).to.throw(
      InputError,
      'DOWSER_SCOPE must be one of path, host, domain, web',
    );
    expect(() => read({}, {}, '{ "maxPage": 1 }')).to.throw(InputError, '"maxPage" is not a setting');
    expect(() => read({}, {}, '{\n "maxPages" 1 }')).to.throw(InputError, 'at 2:13');
    expect(() => read({}, {}, '{ sites: { "a.test": { dealy: 1 } } }')).to.throw(
      InputError,
      'sites > a.test > dealy is not known',
    );
  });

  it('lets no line break into a header, and does not repeat the secret', () => {
    const content = '{ sites: { "a.test": { login: { headers: { "X-Key": "hunter2\\r\\nHost: b.test" } } } } }';
    expect(() => read({}, {}, content)).to.throw(InputError, /^(?!.*hunter2).*X-Key must be one line/);
  });
});

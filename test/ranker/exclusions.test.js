import { expect } from 'chai';
import { page, searchable } from '../support/searching.js';

describe('a word after a hyphen', () => {
  let index;
  before(async () => {
    index = await searchable({
      script: 'A JavaScript guide on GitHub',
      version: 'Run java -version or java -jar app.jar',
      island: 'Java is an island',
      race: 'Use go test -race, then terraform apply with -auto-approve',
      paint: 'Run until the paint is dry',
      trial: 'Try dry-runs first',
      cat: 'The jaguar is a cat',
      car: 'Jaguar cars',
      zoo: 'A jaguar in the UK',
      office: 'Find jobs in town',
      home: 'Find jobs, all remote',
      linux: 'An ssh server on Linux. Connect with ssh -v, or `ssh -p 22`',
      windows: 'An ssh server on Windows, for .NET. Connect with -v',
      cold: 'Frost at -5 degrees',
      mild: 'Frost is rare',
    });
  });

  const cases = {
    'javascript -java': ['script'],
    'guide -git': ['script'],
    'run -dry-run': ['paint', 'version'],
    'jaguar -car': ['cat', 'zoo'],
    'jaguar -car -uk': ['cat'],
    'find jobs -remote': ['office'],
    'java -island': ['script', 'version'],
    'java -version': ['version'],
    'java -jar app.jar': ['version'],
    'ssh server -windows': ['linux'],
    'ssh -v server -windows': ['linux'],
    'ssh --connect -windows': ['linux'],
    'ssh server –windows': ['linux'],
    'ssh server -.net': ['linux'],
    'ssh -p': ['linux'],
    'jaguar -uk': ['car', 'cat'],
    'jaguar -a': ['car'],
    '-jar': ['version'],
    'go test -race': ['race'],
    'terraform apply -auto-approve': ['race'],
  };
  for (const [query, names] of Object.entries(cases)) {
    it(`is read rightly in ${query}`, async () => expect(await index.found(query)).to.deep.equal(names));
  }

  it('is searched for only with a notice, which offers the exclusion', async () => {
    const cases = {
      'java -version -island': ['option', '-version', ['script']],
      'frost -5': ['negativeNumber', '-5', ['mild']],
    };
    for (const [query, [kind, word, others]] of Object.entries(cases)) {
      const { notices } = await index.search(query);
      expect(notices.map((notice) => [notice.kind, notice.words])).to.eql([[kind, [word]]]);
      expect(notices[0].message).to.include(word);
      expect(await index.found(notices[0].alternative)).to.eql(others);
    }
    expect((await index.search('ssh server -windows')).notices).to.eql([]);
  });

  it('stays an option in a corrected query', async () => {
    const { correction, results, notices } = await index.search('terrafrom apply -auto-approve');
    expect([correction, results.length, notices[0].kind]).to.eql(['terraform apply -auto-approve', 1, 'option']);
  });

  it('finds nothing by itself, and says why', async () => {
    for (const query of ['-windows', '-"ssh server"', '-site:s.test']) {
      const { total, notices } = await index.search(query);
      expect([total, notices.map(({ kind }) => kind)], query).to.eql([0, ['onlyExclusions']]);
    }
    expect(await index.search('-windows')).to.include({ suggestion: 'windows' });
  });

  it('is no option to a visitor because of a private page', async () => {
    const { search } = await searchable([
      page('secret', 'Run deploy -fast', { private: true }),
      page('slow', 'Deploy'),
    ]);
    expect(await search('deploy -fast')).to.deep.include({ total: 1, notices: [] });
    expect((await search('deploy -fast', { seesPrivate: true })).notices).to.have.length(1);
  });

  it('is offered as a plain word when it excludes every result', async () => {
    expect(await index.search('paint -dry')).to.include({ total: 0, suggestion: 'paint dry' });
  });
});

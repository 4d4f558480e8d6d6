import { expect } from 'chai';
import { searchable } from '../support/searching.js';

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
    'go test -race': ['race'],
    'terraform apply -auto-approve': ['race'],
  };
  for (const [query, names] of Object.entries(cases)) {
    it(`is read rightly in ${query}`, async () => expect(await index.found(query)).to.deep.equal(names));
  }

  it('is offered as a plain word when it excludes every result', async () => {
    expect(await index.search('paint -dry')).to.include({ total: 0, suggestion: 'paint dry' });
  });
});

import { expect } from 'chai';
import { InitialFilter, Tokenizer } from '#dist/common/index.js';
import { termsOf } from '../../support/terms.js';

describe('the filter by first letter', () => {
  it('rules out no word that shares a term with the wanted one, and most others', () => {
    const words = [
      'go',
      'went',
      'Going',
      'good',
      'better',
      'mice',
      'mouse',
      'openSocket',
      'socket',
      'max_retry',
      'retry',
      'Łódź',
      'lodz',
      'école',
      'ecole',
      'sha256',
      'is',
    ];
    const rulesOut = (wanted, word) => {
      const token = new Tokenizer(word);
      token.next();
      return new InitialFilter(termsOf(wanted, 'en')).rulesOut(token);
    };
    for (const wanted of words) {
      const related = words.filter((word) => termsOf(word, 'en').some((term) => termsOf(wanted, 'en').includes(term)));
      expect(related.filter((word) => rulesOut(wanted, word))).to.eql([]);
    }
    expect(['Zebra', 'kite', 'mouse'].filter((word) => rulesOut('socket', word))).to.have.length(3);
  });
});

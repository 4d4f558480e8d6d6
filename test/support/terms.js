import { Lexicon, Tokenizer } from '#dist/common/index.js';

/** What the first token of a text is indexed under. */
export function termsOf(text, language, lexicon = new Lexicon()) {
  const tokenizer = new Tokenizer(text);
  tokenizer.next();
  return Array.from(lexicon.termsOf(lexicon.word(tokenizer, language)), (term) => lexicon.terms.textOf(term));
}

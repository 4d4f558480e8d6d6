import { MAX_LEVEL } from '../../document/blockColumns.js';
import { keywordOf, listsWord } from './Attributes.js';
import { suspicionOfClass } from './decoration.js';
import { PICTURE_FILE } from './PictureCollector.js';
import { hintOfRole, namesBoilerplate, namesContent } from './regionHints.js';
import { Question } from './vocabulary.js';

/** What the values of attributes mean. The kernel keeps the answers. */
export const ANSWERS: Record<Question, (value: string) => number | boolean> = {
  [Question.suspicion]: suspicionOfClass,
  [Question.namesBoilerplate]: namesBoilerplate,
  [Question.namesContent]: namesContent,
  [Question.regionHint]: (role) => hintOfRole(keywordOf(role)),
  [Question.isNavigation]: (role) => listsWord(role, 'navigation'),
  [Question.isPresentation]: (role) => listsWord(role, 'presentation'),
  [Question.isTooltip]: (role) => keywordOf(role) === 'tooltip',
  [Question.isTrue]: (value) => keywordOf(value) === 'true',
  [Question.isNofollow]: (relations) => listsWord(relations, 'nofollow'),
  [Question.columnSpan]: (span) => Math.min(Math.max(parseInt(span) || 1, 1), MAX_LEVEL),
  [Question.isShadowRoot]: (mode) => /^(?:open|closed)$/i.test(mode),
  [Question.isHtmlType]: (type) => ['text/html', 'application/xhtml+xml'].includes(keywordOf(type)),
  [Question.isLinkedData]: (type) => keywordOf(type) === 'application/ld+json',
  [Question.isPictureFile]: (href) => PICTURE_FILE.test(href),
};

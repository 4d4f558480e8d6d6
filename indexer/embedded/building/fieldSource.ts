import { type FieldSource, guessLanguage, type PageHeader, type PageUnits } from '../../../common/index.js';

export function fieldSource(header: PageHeader, { content }: PageUnits): FieldSource {
  const language = content.language || guessLanguage(content.text || content.title);
  return { header, document: { type: 'html', keywords: {}, ...content, language } };
}

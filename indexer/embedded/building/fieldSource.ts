import { type FieldSource, guessLanguage, type PageHeader, type DocumentUnits } from '../../../common/index.js';

export function fieldSource(header: PageHeader, { metadata, blocks }: DocumentUnits): FieldSource {
  const language = metadata.language || guessLanguage(blocks.text || metadata.title);
  return { header, document: { ...metadata, language } };
}

import { type FieldSource, pageLanguage, type PageHeader, type DocumentUnits } from '../../../common/index.js';
import { ownTitle } from '../../signals/sharedTitles.js';
import type { PageLayout } from './pageLayout.js';
import { pageRole } from './pageRole.js';

export function fieldSource(
  header: PageHeader,
  page: DocumentUnits,
  layout: PageLayout,
  template: ReadonlySet<number>,
): FieldSource {
  const { metadata, blocks } = page;
  const language = pageLanguage(metadata.language, blocks.text || metadata.title);
  const title = ownTitle(page, layout.lines, template);
  const sharedTitle = title === metadata.title ? undefined : metadata.title;
  return { header, sharedTitle, document: { ...metadata, title, language }, role: pageRole(header.url, page, layout) };
}

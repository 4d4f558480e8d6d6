import type { Extractor } from '../Extractor.js';
import { fileDocument } from '../fileDocument.js';
import { BlockWriter } from './BlockWriter.js';
import { OfficePackage } from './OfficePackage.js';
import { OfficeTextReader } from './OfficeTextReader.js';
import { attribute, elementsNamed } from './xml.js';
import { zipContents } from './zip.js';

const TEXT_PARTS = /^ppt\/(?:(?:slides|notesslides|diagrams|charts)\/)?[^/]+\.xml$/;

export const pptxExtractor: Extractor = {
  type: 'pptx',
  group: 'office',
  version: 1,
  mediaTypes: [
    'application/vnd.openxmlformats-officedocument.presentationml.presentation',
    'application/vnd.openxmlformats-officedocument.presentationml.slideshow',
    'application/vnd.ms-powerpoint.presentation.macroenabled.12',
  ],
  fileExtensions: ['.pptx', '.pptm', '.ppsx'],
  hasSignature: (bytes) => zipContents(bytes).names.includes('ppt/presentation.xml'),

  extract(bytes, origin) {
    const file = new OfficePackage(bytes, 'ppt/presentation.xml', TEXT_PARTS, 'PowerPoint file');
    const relationships = file.relationships(file.main);
    const slides = elementsNamed(file.part(file.main), 'sldId').flatMap(
      (slide) => relationships.get(attribute(slide, 'id') ?? '')?.target ?? [],
    );
    const paths = [...new Set(slides)].flatMap((slide) => [
      slide,
      ...file.related(slide, 'diagramData', 'chart', 'notesSlide'),
    ]);
    const writer = new BlockWriter();
    const reader = new OfficeTextReader(file, writer);
    for (const path of new Set(paths)) reader.read(path);
    return fileDocument(origin, { type: 'pptx', ...file.metadata(), blocks: writer.blocks, links: writer.links });
  },
};

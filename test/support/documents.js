// Makes PDF and office files.
import { deflateSync } from 'node:zlib';
import { zipSync } from 'fflate';

/** Lines of text from the top of a column down, for `pdf`. */
export const column = (lines, { x = 72, y = 700, size = 10 } = {}) =>
  lines.map((text, at) => ({ text, x, y: y - at * size * 1.2, size }));

/**
 * A page is its text, a list of { text, x, y, size, link }, or a Buffer of deflated drawing commands.
 * The character \x01 is the ligature fi.
 */
export function pdf(pages, { info = {}, trailer = '' } = {}) {
  const entries = Object.entries(info).map(([name, value]) => `/${name} (${value})`);
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${5 + 2 * at} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [1 /fi] >> >>',
    `<< ${entries.join(' ')} >>`,
  ];
  for (const page of pages) {
    const lines = typeof page === 'string' ? column([page]) : Buffer.isBuffer(page) ? [] : page;
    const drawn = lines.map(({ text, x, y, size }) => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET`);
    const stream = (Buffer.isBuffer(page) ? page : deflateSync(drawn.join('\n'))).toString('latin1');
    const links = lines
      .filter(({ link }) => link)
      .map(({ x, y, link }) => `<< /Subtype /Link /Rect [${x} ${y} 600 ${y + 8}] /A << /S /URI /URI (${link}) >> >>`);
    objects.push(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Annots [${links.join(' ')}] /Contents ${objects.length + 2} 0 R >>`,
      `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream}\nendstream`,
    );
  }
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, at) => {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  });
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}

export const scannedPdf = () => pdf([deflateSync('612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI')]);

export const lockedPdf = () =>
  pdf(['Salaries'], {
    trailer: `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${'ab'.repeat(32)}> /U <${'cd'.repeat(32)}> >>`,
  });

export const zip = (parts) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)]))));

/** Each is [kind, target], and has the id r0, r1 and so on. */
const relationships = (list) =>
  `<Relationships>${list.map(([kind, target], at) => `<Relationship Id="r${at}" Type="http://schemas.test/${kind}" Target="${target}"/>`).join('')}</Relationships>`;

export const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;

export const paragraph = (text, style) =>
  `<w:p>${style ? `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>` : ''}${run(text)}</w:p>`;

export const docx = (body, { core = '', related = [], parts = {}, prolog = '' } = {}) =>
  zip({
    '_rels/.rels': relationships([['officeDocument', 'word/document.xml']]),
    'docProps/core.xml': `<cp:coreProperties>${core}</cp:coreProperties>`,
    'word/document.xml': `${prolog}<w:document><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relationships(related),
    ...parts,
  });

/** `sheets` maps a name to the XML of its rows. Cell style 1 is a date. */
export function xlsx(sheets, strings = []) {
  const names = Object.keys(sheets);
  return zip({
    'xl/workbook.xml': `<workbook><sheets>${names.map((name, at) => `<sheet name="${name}" r:id="r${at}"${name === 'Hidden' ? ' state="hidden"' : ''}/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships([
      ...names.map((_, at) => ['worksheet', `worksheets/sheet${at}.xml`]),
      ['styles', '/xl/styles.xml'],
    ]),
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    'xl/sharedStrings.xml': `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/worksheets/sheet${at}.xml`,
        `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`,
      ]),
    ),
  });
}

/** Each slide is [title, text]. Their files are numbered backwards, as after slides have been moved. */
export function pptx(slides) {
  const shape = (type, text) => `<p:sp><p:ph type="${type}"/><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:sp>`;
  const pathOf = (at) => `slides/slide${slides.length - at}.xml`;
  return zip({
    'ppt/presentation.xml': `<p:presentation>${slides.map((_, at) => `<p:sldId id="${256 + at}" r:id="r${at}"/>`).join('')}</p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relationships(slides.map((_, at) => ['slide', pathOf(at)])),
    ...Object.fromEntries(
      slides.map(([title, text], at) => [
        `ppt/${pathOf(at)}`,
        `<p:sld>${shape('title', title)}${shape('body', text)}</p:sld>`,
      ]),
    ),
  });
}

export const openDocument = (kind, body, parts = {}) =>
  zip({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    'content.xml': `<office:document-content><office:body>${body}</office:body></office:document-content>`,
    ...parts,
  });

export const epub = (title, chapters, parts = {}) =>
  zip({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml': '<container><rootfile full-path="book/content.opf"/></container>',
    'book/content.opf': `<package><dc:title>${title}</dc:title>${chapters.map((_, at) => `<item id="c${at}" href="part%20${at}.xhtml"/><itemref idref="c${at}"/>`).join('')}</package>`,
    ...Object.fromEntries(
      chapters.map((html, at) => [`book/part ${at}.xhtml`, `<html><head><title/></head><body>${html}</body></html>`]),
    ),
    ...parts,
  });

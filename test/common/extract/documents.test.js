import { expect } from 'chai';
import { EXTRACTORS } from '#dist/common/index.js';
import {
  column,
  docx,
  epub,
  lockedPdf,
  openDocument,
  paragraph,
  pdf,
  pptx,
  run,
  scannedPdf,
  xlsx,
} from '../../support/documents.js';

async function read(name, content) {
  const bytes = Buffer.from(content);
  const { extractor, encoding } = EXTRACTORS.identify(bytes, { mediaType: 'application/octet-stream', fileName: name });
  const document = await extractor.extract(bytes, { url: `http://s.test/files/${encodeURIComponent(name)}`, encoding });
  const blocks = [...document.blocks].filter(({ isBoilerplate }) => !isBoilerplate);
  return { ...document, blocks, lines: blocks.map(({ text, cells }) => text ?? cells.join('|')) };
}

const refusal = (name, content) =>
  read(name, content).then(
    () => 'read',
    ({ message }) => message,
  );

describe('reading a PDF', () => {
  it('takes its own title, else its largest heading, else the name of the file', async () => {
    const cover = [...column(['A series'], { size: 13, y: 750 }), ...column(['Harbour rules'], { size: 20, y: 720 })];
    const body = column(['Boats keep to the right side of the channel at all times.'], { y: 650 });
    const titleOf = async (lines, Title) => (await read('Port notes.pdf', pdf([lines], { info: { Title } }))).title;
    expect(await titleOf([...cover, ...body], 'Book of tides')).to.equal('Book of tides');
    for (const standIn of ['', 'Microsoft Word - draft3.doc', 'untitled', 'rules_v2.indd', 'PowerPoint Presentation'])
      expect(await titleOf([...cover, ...body], standIn)).to.equal('Harbour rules');
    expect(await titleOf(body, '')).to.equal('Port notes.pdf');
  });

  it('gives its dates by the clock of its writer, and its links', async () => {
    const info = { CreationDate: "D:20210304233000-08'00'", ModDate: 'D:20220101' };
    const link = { text: 'Tide tables', x: 72, y: 700, size: 10, link: '../tides' };
    const { date, modified, links } = await read('a.pdf', pdf([[link]], { info }));
    expect([date, modified]).to.eql([Date.UTC(2021, 2, 4), Date.UTC(2022, 0, 1)]);
    expect(links).to.eql([{ url: 'http://s.test/tides', text: 'Tide tables' }]);
  });

  it('joins lines, ligatures and broken words, and keeps the hyphen of a compound', async () => {
    const lines = [
      'The of\x01ce of the har-',
      'bour has a well-known and well-',
      'known pilot for each of',
      'the boats.',
    ];
    expect((await read('a.pdf', pdf([column(lines)]))).lines).to.eql([
      'The office of the harbour has a well-known and well-known pilot for each of the boats.',
    ]);
  });

  it('reads columns one after the other however they are drawn, and a table by its rows', async () => {
    const left = [
      'Every boat that enters the port',
      'must call the pilot and then wait',
      'for an answer before it passes the',
    ];
    const right = [
      'outer light, whatever the weather',
      'and the state of the tide may be',
      'on the day of its arrival here.',
    ];
    const [first, second] = [column(left), column(right, { x: 320 })];
    const byRows = (a, b) => a.flatMap((line, at) => [line, b[at]]);
    for (const drawn of [[...first, ...second], byRows(first, second)])
      expect((await read('a.pdf', pdf([drawn]))).lines).to.eql([[...left, ...right].join(' ')]);
    const table = byRows(column(['Curlew', 'Petrel', 'Tern']), column(['north', 'south', 'east'], { x: 320 }));
    expect((await read('a.pdf', pdf([table]))).lines.join(' ')).to.equal('Curlew north Petrel south Tern east');
  });

  it('sets running headers and footers aside, and keeps a sentence whole across them', async () => {
    const framed = (text, at) => [
      ...column(['Port Authority, internal'], { y: 760 }),
      ...column([text]),
      ...column([`Page ${at + 1} of 3`], { y: 40 }),
    ];
    const { blocks } = await read(
      'a.pdf',
      pdf(['Fees are paid at the', 'harbour office.', 'Dogs are welcome.'].map(framed)),
    );
    expect(blocks).to.eql([
      { kind: 'paragraph', text: 'Fees are paid at the harbour office.', page: 1, pageTurn: 21 },
      { kind: 'paragraph', text: 'Dogs are welcome.', page: 3 },
    ]);
  });

  it('takes no text for a footer that only ends a short page', async () => {
    const slide = (text) => [...column(['Checks'], { size: 20, y: 740 }), ...column([text])];
    const { lines } = await read('a.pdf', pdf(['All is well.', 'All is well.', 'All is well.', 'A leak.'].map(slide)));
    expect(lines).to.include('A leak.');
  });

  it('says why it cannot, and reads the next one all the same', async () => {
    expect(await refusal('a.pdf', lockedPdf())).to.match(/encrypted/);
    expect(await refusal('a.pdf', scannedPdf())).to.match(/a scan/);
    expect(await refusal('a.pdf', pdf(['Tides']).subarray(0, 60))).to.match(/damaged/);
    expect((await read('a.pdf', pdf(['Tides']))).lines).to.eql(['Tides']);
  });
});

describe('reading an office file', () => {
  it('gives the headings, tables, notes, links and properties of a Word file', async () => {
    const cell = (text) => `<w:tc>${paragraph(text)}</w:tc>`;
    const file = docx(
      `${paragraph('Leave', 'berschrift1')}<w:p>${run('Ask the har')}${run('bour ')}<w:hyperlink r:id="r0">${run('master')}</w:hyperlink></w:p>
      <w:tbl><w:tr>${cell('Days')}${cell('')}${cell('30')}</w:tr></w:tbl>`,
      {
        core: '<dc:title>Document1</dc:title><dcterms:created>2020-05-06T07:08:09Z</dcterms:created>',
        related: [
          ['hyperlink', 'master.html'],
          ['styles', 'styles.xml'],
          ['footnotes', 'footnotes.xml'],
          ['header', 'header1.xml'],
        ],
        parts: {
          'word/styles.xml':
            '<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style></w:styles>',
          'word/footnotes.xml': `<w:footnotes>${paragraph('A note')}</w:footnotes>`,
          'word/header1.xml': `<w:hdr>${paragraph('Confidential')}</w:hdr>`,
        },
      },
    );
    expect(await read('download', file)).to.deep.include({
      type: 'docx',
      title: 'Leave',
      date: Date.UTC(2020, 4, 6, 7, 8, 9),
      lines: ['Leave', 'Ask the harbour master', 'Days||30', 'A note'],
      links: [{ url: 'http://s.test/files/master.html', text: 'master' }],
    });
  });

  it('leaves out deleted and hidden text, and expands no entity', async () => {
    const word = docx(
      `<w:p>${run('Pay ')}<w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:moveFrom>${run('now')}</w:moveFrom>
      <w:r><w:rPr><w:vanish/></w:rPr><w:t>secretly</w:t></w:r><w:ins>${run('six &amp; &own;')}</w:ins></w:p>`,
      { prolog: '<!DOCTYPE d [<!ENTITY own "expanded">]>' },
    );
    expect((await read('a.docx', word)).lines).to.eql(['Pay six & &own;']);
    const changes = '<text:tracked-changes><text:deletion><text:p>ten</text:p></text:deletion></text:tracked-changes>';
    const writer = openDocument('text', `${changes}<text:h>Fees</text:h><text:p>Pay<text:s/>six</text:p>`);
    expect(await read('a', writer)).to.deep.include({ type: 'odt', title: 'Fees', lines: ['Fees', 'Pay six'] });
  });

  it('gives the values that a sheet shows, under the name of its file', async () => {
    const row =
      '<row><c r="A1" t="s"><v>0</v></c><c r="C1" s="1"><v>45000</v></c><c r="D1"><f>A9*3</f><v>0.30000000000000004</v></c></row>';
    const file = xlsx({ Berths: row, Hidden: '<row><c t="inlineStr"><is><t>Salaries</t></is></c></row>' }, ['Curlew']);
    expect(await read('Fleet.xlsx', file)).to.deep.include({
      title: 'Fleet.xlsx',
      lines: ['Berths', 'Curlew||2023-03-15|0.3'],
    });
    const cells =
      '<table:table-cell><text:p>Tern</text:p></table:table-cell><table:table-cell table:number-columns-repeated="16000"/>';
    const sheet = openDocument(
      'spreadsheet',
      `<table:table table:name="Boats"><table:table-row>${cells}</table:table-row></table:table>`,
    );
    expect(await read('a', sheet)).to.deep.include({ type: 'ods', lines: ['Boats', 'Tern'] });
  });

  it('reads slides and chapters in the order in which they are shown', async () => {
    const slides = await read(
      'a',
      pptx([
        ['Plans', 'A new pier'],
        ['Costs', 'High'],
      ]),
    );
    expect(slides).to.deep.include({ type: 'pptx', title: 'Plans', lines: ['Plans', 'A new pier', 'Costs', 'High'] });
    const book = await read(
      'a',
      epub('Voyages', ['<h1>Out</h1><a href="x.xhtml">on</a>', '<a href="http://s.test/map">Home</a>']),
    );
    expect(book).to.deep.include({ type: 'epub', title: 'Voyages', lines: ['Out', 'on', 'Home'] });
    expect(book.links).to.eql([{ url: 'http://s.test/map', text: 'Home' }]);
  });

  it('says why it cannot', async () => {
    const compound = Buffer.from('d0cf11e0a1b11ae1', 'hex');
    const manifest = { 'META-INF/manifest.xml': '<manifest:encryption-data/>' };
    const rights = { 'META-INF/encryption.xml': '<enc:CipherReference URI="book/part%200.xhtml"/>' };
    expect(await refusal('a.docx', Buffer.concat([compound, Buffer.from('EncryptedPackage', 'utf16le')]))).to.match(
      /encrypted/,
    );
    expect(await refusal('a.odt', openDocument('text', '', manifest))).to.match(/encrypted/);
    expect(await refusal('a.epub', epub('Voyages', ['x'], rights))).to.match(/encrypted/);
    expect(await refusal('a.xlsx', compound)).to.match(/binary format/);
    expect(await refusal('a.docx', docx(paragraph('Tides')).subarray(0, 200))).to.match(/damaged/);
    expect(await refusal('a.docx', docx(''))).to.match(/no text/);
    expect(await refusal('a.docx', docx('<w:p>'.repeat(2000)))).to.match(/more than 1,000 elements/);
  });
});

describe('reading text', () => {
  it('gives the same for a file in any usual encoding and with any line ends', async () => {
    const text = 'Café\n====\n\nOpen from nine\nto five (see http://s.test/hours).\n- Tea\n';
    const saved = [
      text,
      `\ufeff${text.replaceAll('\n', '\r\n')}`,
      Buffer.from(text, 'latin1'),
      Buffer.from(`\ufeff${text}`, 'utf16le'),
    ];
    for (const content of saved)
      expect(await read('NOTES.TXT', content)).to.deep.include({
        title: 'Café',
        lines: ['Café', 'Open from nine to five (see http://s.test/hours).', 'Tea'],
        links: [{ url: 'http://s.test/hours', text: '' }],
      });
  });

  it('reads Markdown with its front matter, and without its marks and scripts', async () => {
    const text =
      '\ufeff---\r\ntitle: "Ledger: a guide"\r\ndate: 2024-02-03\r\n---\r\n# Start\r\n\r\nThe **ledger** has [rules](rules.md).\r\n\r\n<script>x()</script>';
    expect(await read('a.md', text)).to.deep.include({
      type: 'markdown',
      title: 'Ledger: a guide',
      date: Date.UTC(2024, 1, 3),
      lines: ['Start', 'The ledger has rules.'],
      links: [{ url: 'http://s.test/files/rules.md', text: 'rules' }],
    });
  });
});

import { expect } from 'chai';
import { decodeText, htmlEncoding } from '#dist/common/index.js';

const read = (bytes, charset) => decodeText(bytes, htmlEncoding(bytes, charset));
const latin = (text) => Buffer.from(text, 'latin1');

describe('the encoding of a page', () => {
  it('is that of a meta tag, however late it comes', () => {
    for (const length of [980, 1000, 1100, 300_000]) {
      const script = `<script>${' '.repeat(length)}</script>`;
      expect(read(Buffer.from(`${script}<meta charset=utf-8>Menü`))).to.match(/Menü$/);
      expect(read(latin(`${script}<!-- <meta charset=koi8-r> --><META CHARSET="windows-1251">\xEC\xE8\xF0`))).to.match(
        /мир$/,
      );
    }
  });

  it('is not that of a late meta tag in a script', () => {
    const html = `<script>${' '.repeat(2000)}popup.write('<meta charset="utf-8">')</script>Menü`;
    expect(read(latin(html))).to.equal(html);
  });

  it('is UTF-8 or windows-1252, as the bytes fit, where none is declared', () => {
    for (const text of ['Menü', 'déjà vu à Noël', '£5', `${'plain '.repeat(50_000)}Größe`]) {
      expect(read(Buffer.from(text))).to.equal(text);
      expect(read(latin(text))).to.equal(text);
    }
  });

  it('is the declared one, whatever the bytes suggest', () => {
    expect(read(Buffer.from('ü'), 'iso-8859-1')).to.equal('Ã¼');
  });
});

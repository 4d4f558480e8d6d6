import { type Block, Blocks, encodeDocument, type ExtractedDocument } from '../../../common/index.js';

const BLANK = '***';

const spellingsOf = (secrets: readonly string[]): string[] =>
  secrets.flatMap((secret) => [secret, encodeURIComponent(secret)]);

/** A page may echo the request's headers. This is for HTML, since it would break a binary file. */
export function withoutSecrets(body: Uint8Array, secrets: readonly string[]): Uint8Array {
  if (secrets.length === 0) return body;
  const asBytes = (data: Buffer): string => data.toString('latin1');
  return Buffer.from(
    spellingsOf(secrets).reduce(
      (bytes, secret) => bytes.replaceAll(asBytes(Buffer.from(secret)), BLANK),
      asBytes(Buffer.from(body)),
    ),
    'latin1',
  );
}

/** Whether a file's bytes, or what was read from them, show a secret. */
export function showsSecret(body: Uint8Array, document: ExtractedDocument, secrets: readonly string[]): boolean {
  if (secrets.length === 0) return false;
  const forms = [body, encodeDocument(document)].map((form) => Buffer.from(form.buffer, form.byteOffset, form.length));
  return spellingsOf(secrets).some((secret) => forms.some((form) => form.includes(secret)));
}

export function blankSecrets(text: string, secrets: readonly string[]): string {
  return spellingsOf(secrets).reduce((rest, secret) => rest.replaceAll(secret, BLANK), text);
}

/** A link that holds a secret is left out. */
export function documentWithoutSecrets(document: ExtractedDocument, secrets: readonly string[]): ExtractedDocument {
  const blank = (text: string): string => blankSecrets(text, secrets);
  const blankBlock = (block: Block): Block =>
    block.kind === 'row' ? { ...block, cells: block.cells.map(blank) } : { ...block, text: blank(block.text) };
  return {
    ...document,
    title: blank(document.title),
    description: blank(document.description),
    keywords: Object.fromEntries(Object.entries(document.keywords).map(([name, values]) => [name, values?.map(blank)])),
    blocks: Blocks.from(Array.from(document.blocks, blankBlock)),
    links: document.links.filter(({ url }) => blank(url) === url).map(({ url, text }) => ({ url, text: blank(text) })),
    unfollowed: document.unfollowed.filter((url) => blank(url) === url),
  };
}

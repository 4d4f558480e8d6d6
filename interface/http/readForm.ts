import type { IncomingMessage } from 'node:http';
import { HttpError } from './HttpError.js';

const MAX_FORM_BYTES = 2048;

export async function readForm(request: IncomingMessage): Promise<URLSearchParams> {
  if (!(Number(request.headers['content-length']) <= MAX_FORM_BYTES))
    throw new HttpError(413, 'too_large', `The form must state its length, of at most ${MAX_FORM_BYTES} bytes.`);
  const chunks = (await request.toArray().catch(() => [])) as Buffer[];
  return new URLSearchParams(Buffer.concat(chunks).toString());
}

import type { Context } from 'koa';
import { HttpError } from './HttpError.js';

/** Room for the longest query, escaped. */
const MAX_BODY_BYTES = 64 * 1024;

export async function readForm(http: Context, maxBytes = MAX_BODY_BYTES): Promise<URLSearchParams> {
  return new URLSearchParams(await readText(http, maxBytes));
}

/** One object. A list of messages is refused, since it would pass the limits as one request. */
export async function readJson(http: Context): Promise<Record<string, unknown>> {
  const text = (await readText(http, MAX_BODY_BYTES)).trim();
  try {
    const value: unknown = JSON.parse(text || '{}');
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Record<string, unknown>;
  } catch {
    // It gets the same answer as JSON of another shape.
  }
  throw new HttpError(400, 'bad_parameter', 'The body must be one JSON object.');
}

async function readText({ req, request }: Context, maxBytes: number): Promise<string> {
  const tooLarge = (): Error => new HttpError(413, 'too_large', `The body may have at most ${maxBytes} bytes.`);
  if (request.length > maxBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of req.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > maxBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw new HttpError(400, 'bad_parameter', 'The body was cut short.');
  }
  if (bytes > maxBytes) throw tooLarge();
  return Buffer.concat(chunks).toString();
}

import type { Message } from '../Message.js';

/** Format 1 passed on a whole visit that was redirected across hosts. */
interface FirstFormatVisit {
  kind: 'trip';
  entry: { url: string; depth: number };
  trip: { url: string };
}

/** JSON, with the bytes of a page in Base64. */
export function encodeMessage(message: Message): string {
  return JSON.stringify(message, function (this: Record<string, unknown>, name: string, value: unknown) {
    const original = this[name];
    return original instanceof Uint8Array ? { base64: Buffer.from(original).toString('base64') } : value;
  });
}

export function decodeMessage(json: string): Message {
  const message = JSON.parse(json, (_, value: { base64?: string } | null) =>
    value?.base64 === undefined ? value : Buffer.from(value.base64, 'base64'),
  ) as Message | FirstFormatVisit;
  if (message.kind !== 'trip') return message;
  // Its page has not been stored yet, so it is simply queued.
  return { kind: 'link', url: message.trip.url, sighting: { depth: message.entry.depth, from: message.entry.url } };
}

import type { Message } from '../Message.js';

/** JSON, with the bytes of a page in Base64. */
export function encodeMessage(message: Message): string {
  return JSON.stringify(message, function (this: Record<string, unknown>, name: string, value: unknown) {
    const original = this[name];
    return original instanceof Uint8Array ? { base64: Buffer.from(original).toString('base64') } : value;
  });
}

export function decodeMessage(json: string): Message {
  return JSON.parse(json, (_, value: { base64?: string } | null) =>
    value?.base64 === undefined ? value : Buffer.from(value.base64, 'base64'),
  ) as Message;
}

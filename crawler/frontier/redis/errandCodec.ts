import type { Errand } from '../../team/Errand.js';

/** JSON, with the bytes of a page in Base64. */
export function encodeErrand(errand: Errand): string {
  return JSON.stringify(errand, function (this: Record<string, unknown>, name: string, value: unknown) {
    const original = this[name];
    return original instanceof Uint8Array ? { base64: Buffer.from(original).toString('base64') } : value;
  });
}

export function decodeErrand(json: string): Errand {
  return JSON.parse(json, (_, value: { base64?: string } | null) =>
    value?.base64 === undefined ? value : Buffer.from(value.base64, 'base64'),
  ) as Errand;
}

import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { errorCode, errorMessage, InputError } from '../../common/index.js';
import type { Logo } from '../config/options.js';

const TYPES: Record<string, string> = {
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
};

export function readLogo(path: string): Logo {
  const type = TYPES[extname(path).toLowerCase()];
  if (!type || /^https?:/i.test(path))
    throw new InputError(`The logo ${path} must be a local .svg, .png, .jpg or .webp file.`);
  try {
    return { type, bytes: readFileSync(path) };
  } catch (error) {
    const reason = errorCode(error) === 'ENOENT' ? 'there is no such file' : errorMessage(error);
    throw new InputError(`Cannot read the logo ${path}: ${reason}. Check the path.`, { cause: error });
  }
}

/** A dowser's forked rod over a drop of water. */
export function defaultLogo(colour: string): Logo {
  const drawing =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" width="32" height="32">` +
    `<rect width="32" height="32" rx="8" fill="${colour}"/>` +
    `<path d="M9 7.5c1 5 7 5 7 11.5c0-6.5 6-6.5 7-11.5" fill="none" stroke="#fff" stroke-width="2.6" stroke-linecap="round" stroke-linejoin="round"/>` +
    `<circle cx="16" cy="24.5" r="2" fill="#fff"/></svg>`;
  return { type: TYPES['.svg'], bytes: Buffer.from(drawing) };
}

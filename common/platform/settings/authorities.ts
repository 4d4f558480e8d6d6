import { X509Certificate } from 'node:crypto';
import { InputError } from '../errors.js';
import { readUserFile } from './settingsFile.js';

/** The certificates of the PEM file that `flag` names. */
export function readAuthorities(path: string | undefined, flag: string): string[] {
  if (path === undefined) return [];
  const certificates =
    readUserFile(path, 'certificate file').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  try {
    if (certificates.length > 0) return certificates.map((pem) => new X509Certificate(pem).toString());
  } catch {
    // Reported below, like a file with no certificate.
  }
  throw new InputError(
    `${path} holds no valid certificate. Give ${flag} a PEM file, which has the line -----BEGIN CERTIFICATE-----.`,
  );
}

import { fileURLToPath } from 'node:url';

/** The manual as HTML files, which the build renders from the README and docs/. */
export const MANUAL_FOLDER = fileURLToPath(new URL('../manual/', import.meta.url));

/** The address that the manual's pages are stored under. A server elsewhere puts its own address in its place. */
export const MANUAL_URL = 'http://localhost:8080/manual/';

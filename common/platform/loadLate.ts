import { createRequire } from 'node:module';

/** Loads a library when it is first needed. Every thread would otherwise pay for it at its start. */
export const loadLate = createRequire(import.meta.url) as <Library>(name: string) => Library;

/** A path and query that a form may lead on to. Anything else could lead to another site. */
export function ownPage(next: string | undefined, fallback: string): string {
  return next !== undefined && /^\/\w[\w./-]*(?:\?[!-~]*)?$/.test(next) ? next.replace(/\?$/, '') : fallback;
}

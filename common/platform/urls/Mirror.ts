/** Pages that are fetched from one place, such as a staging server, and listed under another. Both end in a slash. */
export interface Mirror {
  source: string;
  listedAs: string;
}

export function toListedUrl(url: string, mirror?: Mirror): string {
  return mirror && url.startsWith(mirror.source) ? mirror.listedAs + url.slice(mirror.source.length) : url;
}

export function toSourceUrl(url: string, mirror?: Mirror): string {
  return mirror && url.startsWith(mirror.listedAs) ? mirror.source + url.slice(mirror.listedAs.length) : url;
}

/** All is forgotten once the URLs are this long together. */
const MAX_CHARACTERS = 1 << 20;

/** What links have led to lately, by the folder of their page. Neighbours in a site share most of their links. */
export class ResolvedLinks {
  private readonly byFolder = new Map<string, Map<string, string>>();
  private characters = 0;

  /** By address. */
  inFolder(folder: string): ReadonlyMap<string, string> {
    if (this.characters > MAX_CHARACTERS) {
      this.byFolder.clear();
      this.characters = 0;
    }
    let urls = this.byFolder.get(folder);
    if (urls) return urls;
    this.byFolder.set(folder, (urls = new Map<string, string>()));
    this.characters += folder.length;
    return urls;
  }

  /** Gives the URL as it is kept. */
  add(folder: string, address: string, url: string): string {
    // These are copies, since a part of a string keeps the whole of it in memory.
    const both = [address, url].join('');
    const kept = both.slice(address.length);
    this.byFolder.get(folder)?.set(both.slice(0, address.length), kept);
    this.characters += both.length;
    return kept;
  }
}

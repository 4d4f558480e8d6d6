/** A dictionary starts afresh once its URLs are this long together. */
const MAX_CHARACTERS = 1 << 20;

/** A page's links on their way from a parser thread. */
export interface NumberedLinks {
  numbers: number[];
  /** The URLs that the thread has not sent before, and the number of the first. */
  added: string[];
  firstAdded: number;
}

/**
 * A parser thread's side. The pages of a site mostly link to the same URLs, so each is sent once and then by its
 * number. The main thread then neither copies nor hashes it again.
 */
export class LinkDictionary {
  private numbers = new Map<string, number>();
  private characters = 0;

  /** All that it gives must arrive, and in order. */
  encode(links: readonly string[]): NumberedLinks {
    if (this.characters > MAX_CHARACTERS) [this.numbers, this.characters] = [new Map<string, number>(), 0];
    const encoded: NumberedLinks = { numbers: [], added: [], firstAdded: this.numbers.size };
    for (const link of links) {
      let number = this.numbers.get(link);
      if (number === undefined) {
        this.numbers.set(link, (number = this.numbers.size));
        this.characters += link.length;
        encoded.added.push(link);
      }
      encoded.numbers.push(number);
    }
    return encoded;
  }
}

/** The main thread's copy of a thread's dictionary. */
export class LinkDecoder {
  private readonly urls: string[] = [];

  decode({ numbers, added, firstAdded }: NumberedLinks): string[] {
    const { urls } = this;
    urls.length = firstAdded;
    for (const url of added) urls.push(url);
    return numbers.map((number) => urls[number]);
  }
}

/** What an index tells of a page. */
export interface IndexedPage {
  url: string;
  title: string;
  description: string;
  host: string;
  /** As declared or guessed; empty when unknown. */
  language: string;
  /** Of its record in the page store, which holds its HTML. */
  sequence: number;
  /** Milliseconds since 1970. */
  fetchedAt: number;
  noarchive: boolean;
  private: boolean;
}

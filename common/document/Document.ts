/** What a document says of itself. */
export interface DocumentMetadata {
  /** The name of its extractor, such as `html`. */
  type: string;
  title: string;
  description: string;
  /** The declared language tag in lower case, such as `pt-br`, or the empty string. */
  language: string;
  /** Of its publication, in milliseconds since 1970. */
  date?: number;
  /** Short values by name, such as `author`, for keyword fields to take. */
  keywords: Partial<Record<string, string[]>>;
}

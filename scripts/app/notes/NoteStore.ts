export const NOTE_VERSION = 1;

/** Small named JSON values that the processes of one search engine share. Names are letters, digits and dots. */
export interface NoteStore {
  read<Value>(name: string): Promise<Value | undefined>;
  /** `change` may be called more than once. Resolves to the value that it replaced. */
  update<Value>(name: string, change: (old: Value | undefined) => Value): Promise<Value | undefined>;
  names(): Promise<string[]>;
  remove(name: string): Promise<void>;
}

interface Placed {
  /** The fragment that leads to it. */
  anchor?: string;
  /** From 1, in a document that has pages. */
  page?: number;
  /** Where in its text the next page begins, if it runs over. */
  pageTurn?: number;
  /** It looks like a menu, footer, banner or comment. */
  isBoilerplate?: boolean;
}

/** One piece of a document's text. `depth` counts the lists around it. */
export type Block = Placed &
  (
    | { kind: 'heading'; text: string; level: number }
    /** A `term` is what an entry of a description list explains. */
    | { kind: 'paragraph' | 'quote' | 'term'; text: string; depth?: number }
    | { kind: 'item'; text: string; depth: number; isOrdered: boolean }
    /** Only code keeps its line breaks and indents. */
    | { kind: 'code'; text: string; depth?: number }
    | { kind: 'row'; cells: string[]; isHeader: boolean; startsTable: boolean }
  );

export type BlockKind = Block['kind'];

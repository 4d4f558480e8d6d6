/** Words on one baseline, up to a wide gap. It is measured in points, along and across its own direction. */
export interface Line {
  text: string;
  left: number;
  right: number;
  /** Higher on the page is more. */
  baseline: number;
  size: number;
}

export const isSameSize = (a: { size: number }, b: { size: number }): boolean =>
  Math.abs(a.size - b.size) <= 0.08 * Math.max(a.size, b.size);

export const isSameRow = (a: Line, b: Line): boolean =>
  Math.abs(a.baseline - b.baseline) < 0.6 * Math.max(a.size, b.size);

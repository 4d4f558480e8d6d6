export function formatNumber(value: number): string {
  // Not toLocaleString, whose first use takes as long as crawling thirty pages.
  return value < 10 ? String(Math.round(value * 10) / 10) : value.toFixed(0).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** `3 pages`, `1 page`. */
export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

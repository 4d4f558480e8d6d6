/** Children that are strings become text, never markup. */
export function element(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  made.append(...children);
  return made;
}

/** Text with its ranges in `mark` elements. */
export function marked(text, ranges) {
  const cuts = [0, ...ranges.flat(), text.length];
  return cuts.slice(1).map((end, at) => {
    const piece = text.slice(cuts[at], end);
    return at % 2 === 1 ? element('mark', {}, piece) : piece;
  });
}

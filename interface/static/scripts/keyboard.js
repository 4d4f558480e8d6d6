const resultLinks = () => [...document.querySelectorAll('.result h2 a')];

function focusBox(box) {
  box.focus();
  box.select();
}

/** Going up from the first result leads to `box`, if that is given. */
function move(step, box) {
  const links = resultLinks();
  const current = links.findIndex((link) => link.closest('.result').contains(document.activeElement));
  if (current + step < 0) return box && focusBox(box);
  links[current + step]?.focus();
  links[current + step]?.scrollIntoView({ block: 'nearest' });
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll('.filter[open]')) {
    if (menu.contains(except)) continue;
    if (menu.contains(document.activeElement)) menu.querySelector('summary').focus();
    menu.open = false;
  }
}

/** Arrows scroll the page as usual, unless the focus is in the box or on a result, or nothing was done on the page yet. */
function actionFor({ key, target }, box) {
  if (target === box) return key === 'ArrowDown' && resultLinks().length > 0 ? () => move(1) : undefined;
  if (target.matches('input')) return undefined;
  const isOnResult = target.closest('.result') !== null;
  if (key === '/') return () => focusBox(box);
  if (key === 'Escape') return () => closeMenus(null);
  const isFresh = target === document.body && scrollY === 0 && resultLinks().length > 0;
  if (key === 'j' || (key === 'ArrowDown' && (isOnResult || isFresh))) return () => move(1);
  // A letter never leads into the box, where the next press would replace the query.
  if (key === 'k') return () => move(-1);
  if (key === 'ArrowUp' && isOnResult) return () => move(-1, box);
  return undefined;
}

export function enableKeyboard(box) {
  document.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actionFor(event, box);
    if (!action) return;
    event.preventDefault();
    action();
  });
  document.addEventListener('click', ({ target }) => closeMenus(target));
}

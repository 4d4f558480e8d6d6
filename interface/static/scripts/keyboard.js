const resultLinks = () => [...document.querySelectorAll('.result h2 a')];

function focusBox(box) {
  box.focus();
  box.select();
}

/** Going up from the first result leads to the search box. */
function move(step, box) {
  const links = resultLinks();
  const current = links.findIndex((link) => link.closest('.result').contains(document.activeElement));
  if (current + step < 0) return focusBox(box);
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

/** Arrows scroll the page as usual, unless the focus is in the box or on a result. */
function actionFor({ key, target }, box) {
  if (target === box) return key === 'ArrowDown' && resultLinks().length > 0 ? () => move(1, box) : undefined;
  if (target.matches('input')) return undefined;
  const isOnResult = target.closest('.result') !== null;
  if (key === '/') return () => focusBox(box);
  if (key === 'Escape') return () => closeMenus(null);
  if (key === 'j' || (key === 'ArrowDown' && isOnResult)) return () => move(1, box);
  if (key === 'k' || (key === 'ArrowUp' && isOnResult)) return () => move(-1, box);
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

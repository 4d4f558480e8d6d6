const INTERVAL_MS = 2000;
const figures = document.getElementById('figures');
const connection = document.getElementById('connection');

/** The server draws the figures; only the parts that changed are swapped, and none that is in use. */
async function refresh() {
  // Without the query, which would look a URL up again.
  const response = await fetch(location.pathname);
  if (response.status === 401) return 'The token is no longer valid. Reload the page to sign in again.';
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  [...page.getElementById('figures').children].forEach((fresh, at) => {
    const shown = figures.children[at];
    if (!shown) figures.append(fresh);
    else if (!shown.isEqualNode(fresh) && !isInUse(shown)) shown.replaceWith(fresh);
  });
  return '';
}

function isInUse(part) {
  const selection = getSelection();
  return (
    part.matches(':focus-visible, :has(:focus-visible)') ||
    (!selection.isCollapsed && selection.containsNode(part, true))
  );
}

async function keepFresh() {
  if (!document.hidden) {
    const trouble = await refresh().catch(() => 'The server does not answer, so these figures may be old.');
    if (connection.textContent !== trouble) connection.textContent = trouble;
  }
  setTimeout(keepFresh, INTERVAL_MS);
}

setTimeout(keepFresh, INTERVAL_MS);

const INTERVAL_MS = 2000;
const connection = document.getElementById('connection');

/** The server draws the figures; only the parts that changed are swapped, and none that is in use. */
async function refresh() {
  // Without the query, which would look a URL up again.
  const response = await fetch(location.pathname);
  if (response.status === 401) return 'The token is no longer valid. Reload the page to sign in again.';
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  for (const live of document.querySelectorAll('[data-live]')) update(live, [...page.getElementById(live.id).children]);
  return '';
}

function update(live, parts) {
  // Parts that came or went shift the others, and an alert must not wait for the focus to leave.
  if (parts.length !== live.children.length) return live.replaceChildren(...parts);
  [...live.children].forEach((shown, at) => {
    if (!shown.isEqualNode(parts[at]) && !isInUse(shown)) shown.replaceWith(parts[at]);
  });
}

function isInUse(part) {
  const selection = getSelection();
  return (
    part.matches(':active, :focus-visible, :has(:focus-visible)') ||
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

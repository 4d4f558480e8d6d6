const INTERVAL_MS = 1000;
const { ready } = document.querySelector('[data-ready]').dataset;

async function look() {
  const response = await fetch(ready).catch(() => undefined);
  if (response?.ok) location.reload();
  else setTimeout(look, INTERVAL_MS);
}

setTimeout(look, INTERVAL_MS);

// With --analytics: tells the server that a result of this query was opened. It sends nothing else.
const query = new URLSearchParams(location.search).get('q');
let isTold = false;

function tell({ target, button }) {
  if (isTold || button > 1 || !target.closest('.result a:not(.more)')) return;
  isTold = navigator.sendBeacon('api/opened', new URLSearchParams({ q: query }));
}

if (query) for (const type of ['click', 'auxclick']) addEventListener(type, tell);

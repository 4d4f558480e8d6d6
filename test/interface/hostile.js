/** A page that tries every usual way to run a script, or to make a request to `origin`. */
export const hostileMarkup = (origin) => `<!doctype html><html lang="en"><title>Trap</title>
<base href="${origin}/"><meta http-equiv="refresh" content="0; url=/refresh">
<link rel="stylesheet" href="/sheet"><link rel="prefetch" href="/prefetch"><script src="/script"></script>
<body onload="fetch('/load')" background="/background">
<style>@import '/import'; p { background: url(/paint) }</style><script>fetch('/inline')</script>
<p id="match" class="copy-banner" style="background: url(/style)" onclick="fetch('/click')">A lantern hangs here.</p>
<img src="/image" srcset="/set 2x" alt="A lamp" onerror="fetch('/error')"><video src="/video" poster="/poster"></video>
<iframe src="/frame"></iframe><object data="/object"></object><embed src="/embed">
<svg onload="fetch('/svg')"><image href="/drawing"/></svg>
<math><mtext><table><mglyph><style><img src="/mutated" onerror="fetch('/mutated')"></style></mglyph></table></mtext></math>
<noscript><p title="</noscript><img src=/hidden>"></p></noscript>
<form action="/form"><input type="image" src="/input" autofocus onfocus="fetch('/focus')"><button>Go</button></form>
<a href=" java&#9;script:fetch('/link')">Run</a> <a href="data:text/html,x">Data</a>
<a href="next" ping="/ping" target="_blank">Next</a>`;

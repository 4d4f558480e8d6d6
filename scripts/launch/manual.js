import * as fs from 'node:fs';
import { basename, join, posix } from 'node:path';
import { Marked } from 'marked';

const style = `:root { color-scheme: light dark; }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 52rem; margin: 1.5rem auto; padding: 0 1rem; }
pre, table { display: block; overflow-x: auto; }
pre { padding: 0.75rem; background: #8882; border-radius: 6px; }
table { border-collapse: collapse; }
td, th { border: 1px solid #8886; padding: 0.3rem 0.6rem; text-align: start; vertical-align: top; }
img { max-width: 100%; }
`;

/** Renders the README and docs/ as the flat little site that Dowser crawls when it has no seeds. */
export function renderManual(root, target) {
  fs.mkdirSync(target, { recursive: true });
  fs.writeFileSync(join(target, 'manual.css'), style);
  fs.writeFileSync(join(target, 'index.html'), renderPage(fs.readFileSync(join(root, 'README.md'), 'utf8')));
  for (const name of fs.readdirSync(join(root, 'docs'), { recursive: true })) {
    const source = join(root, 'docs', name);
    const published = join(target, publishedName(basename(name)));
    if (name.endsWith('.md')) fs.writeFileSync(published, renderPage(fs.readFileSync(source, 'utf8')));
    else if (fs.statSync(source).isFile()) fs.cpSync(source, published);
  }
}

function publishedName(path) {
  return posix
    .basename(path)
    .replace(/^README\.md/, 'index.md')
    .replace(/\.md(?=#|$)/, '.html');
}

/** A heading's anchor, as GitHub makes it. */
export const slug = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} -]/gu, '')
    .replaceAll(' ', '-');

function renderPage(markdown) {
  const marked = new Marked({
    walkTokens(token) {
      if (token.href && !URL.canParse(token.href)) token.href = publishedName(token.href);
    },
    renderer: {
      heading({ depth, text, tokens }) {
        return `<h${depth} id="${slug(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
  });
  const title = marked.parseInline(/^# (.+)/m.exec(markdown)[1].replaceAll('`', ''));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="stylesheet" href="manual.css">
<nav><a href="index.html">Dowser manual</a></nav>
<main>${marked.parse(markdown)}</main>
</html>
`;
}

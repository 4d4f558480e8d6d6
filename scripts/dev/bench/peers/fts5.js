// node fts5.js index DATABASE TEXTS: indexes lines of url, title, headings and text, and prints the seconds.
// node fts5.js serve DATABASE PORT: a plain Koa server that answers /api/search?q= with snippets.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import Database from 'better-sqlite3';
import Koa from 'koa';

const [job, path, operand] = process.argv.slice(2);
const database = new Database(path);

async function index() {
  const startedAt = performance.now();
  database.exec(
    "create virtual table pages using fts5(url unindexed, title, headings, text, tokenize='porter unicode61'); begin",
  );
  const insert = database.prepare('insert into pages values (?, ?, ?, ?)');
  for await (const line of createInterface(createReadStream(operand))) insert.run(line.split('\t'));
  database.exec('commit');
  console.log(String((performance.now() - startedAt) / 1000));
}

function serve() {
  const topTen = database.prepare(`select url, title, snippet(pages, 3, '[', ']', '…', 32) as snippet, rank as score
    from pages where pages match ? and rank match 'bm25(0, 5, 3, 1)' order by rank limit 10`);
  const toMatch = (query) =>
    query.replace(/"[^"]*"|[^\s"]+/g, (item) => (item === 'OR' || item.startsWith('"') ? item : `"${item}"`));
  const app = new Koa().use((context) => {
    context.body = { query: context.query.q, results: topTen.all(toMatch(context.query.q)) };
  });
  app.listen(Number(operand), '127.0.0.1');
}

await (job === 'index' ? index() : serve());

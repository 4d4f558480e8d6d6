// node scripts/dev/importCircles.js [FOLDER]: fails if files or folders of the source import each other in a circle.
// Plain JavaScript, so that lint needs no build.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, posix } from 'node:path';

const typescript = createRequire(import.meta.url)('typescript');
const LAYERS = ['common', 'crawler', 'indexer', 'ranker', 'interface', 'scripts'];

/** Every `{ from, to }` between two source files: static, dynamic, re-exported or for types only. */
function readImports(root) {
  const files = LAYERS.filter((layer) => existsSync(join(root, layer)))
    .flatMap((layer) => readdirSync(join(root, layer), { recursive: true }).map((name) => `${layer}/${name}`))
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /\.[jt]s$/.test(path) && !path.includes('/node_modules/'))
    .sort();
  const known = new Set(files);
  return files.flatMap((from) => {
    const { importedFiles } = typescript.preProcessFile(readFileSync(join(root, from), 'utf8'));
    return importedFiles
      .filter(({ fileName }) => fileName.startsWith('.'))
      .map(({ fileName }) => posix.join(posix.dirname(from), fileName))
      .map((path) => [path.replace(/\.js$/, '.ts'), path].find((candidate) => known.has(candidate)))
      .filter((to) => to !== undefined)
      .map((to) => ({ from, to }));
  });
}

/**
 * An import joins the two entries, files or folders, at which its paths part. Any circle of files is also a circle among
 * the entries of the deepest folder that holds it, so one graph covers files and folders at every depth.
 */
function graphOfEntries(imports) {
  const graph = new Map();
  for (const link of imports) {
    const paths = [link.from, link.to].map((path) => path.split(/(?<=\/)/));
    const shared = paths[0].findIndex((part, depth) => part !== paths[1][depth]);
    const [from, to] = paths.map((parts) => (shared < 0 ? parts : parts.slice(0, shared + 1)).join(''));
    if (!graph.has(from)) graph.set(from, new Map());
    graph.get(from).set(to, [...(graph.get(from).get(to) ?? []), link]);
  }
  return graph;
}

/** The entries from `start` round to `start` again, found breadth first. */
function shortestCircle(graph, start) {
  const paths = [[start]];
  const seen = new Set();
  for (const path of paths) {
    for (const next of graph.get(path.at(-1))?.keys() ?? []) {
      if (next === start) return [...path, next];
      if (!seen.has(next)) paths.push([...path, next]);
      seen.add(next);
    }
  }
  return undefined;
}

/** Each circle is cut where the fewest imports make it, and then the next is sought, so that one run shows all the work. */
function* describeCircles(graph) {
  for (const start of graph.keys()) {
    for (let circle; (circle = shortestCircle(graph, start));) {
      const steps = circle.slice(1).map((to, at) => ({ from: circle[at], to, links: graph.get(circle[at]).get(to) }));
      const weakest = steps.reduce((least, step) => (step.links.length < least.links.length ? step : least));
      const lines = steps.flatMap((step) => {
        const shown = step === weakest ? step.links : step.links.slice(0, 1);
        const more = step.links.length > shown.length ? ` (and ${step.links.length - 1} more)` : '';
        return shown.map(({ from, to }) => `  ${from} imports ${to}${more}`);
      });
      yield [`Import circle: ${circle.join(' -> ')}`, ...lines].join('\n');
      graph.get(weakest.from).delete(weakest.to);
    }
  }
}

const circles = [...describeCircles(graphOfEntries(readImports(process.argv[2] ?? '.')))];
if (circles.length > 0) {
  console.error(`${circles.join('\n\n')}\n\nMove what both sides need into a file or folder below them both.`);
  process.exitCode = 1;
}

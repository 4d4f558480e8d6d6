// node timeQueries.js DATA QUERIES ROUNDS: finds the top ten for each query through the service that the server calls,
// which has no result cache, and prints the last round's microseconds. Like its peer, it has a process to itself.
import { DataFolder } from '../../../../common/index.js';
import { SearchService } from '../../../../ranker/index.js';
import { readQueries, typed } from './queries.js';

const [folder, file, rounds] = process.argv.slice(2);
const service = SearchService.over(new DataFolder(folder));
const queries = readQueries(file).map(typed);
const times: number[] = [];
for (let round = 0; round < Number(rounds); round++) {
  for (const [index, query] of queries.entries()) {
    const startedAt = performance.now();
    await service.search({ query, snippets: false });
    times[index] = (performance.now() - startedAt) * 1000;
  }
}
service.close();
console.log(times.join('\n'));

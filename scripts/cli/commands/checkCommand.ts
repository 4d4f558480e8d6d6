import { DamagedDataError, reportSettings } from '../../../common/index.js';
import type { CommandContext } from '../CommandContext.js';
import { formatCount } from '../format.js';
import { usedSetup } from '../nextCommand.js';

const MAX_SHOWN = 20;

export async function run(context: CommandContext): Promise<void> {
  const { json } = context.settings.read(reportSettings);
  const { store, indexProblems } = await (await usedSetup(context)).check();
  const { pages, records, databaseChecked, diskFault, problems: storeProblems } = store;
  const problems = [...new Set([...storeProblems, ...indexProblems])];
  const verdict = (found: string[]): string => (found.length === 0 ? 'no damage' : 'DAMAGED');
  context.terminal.report(json, { ok: problems.length === 0, pages, records, databaseChecked, diskFault, problems }, [
    `Store: ${verdict(storeProblems)}; ${formatCount(pages, 'page')} in ${formatCount(records, 'record')}.`,
    ...(databaseChecked || storeProblems.length > 0
      ? []
      : [
          diskFault
            ? `  The crawler's own database was not checked, since opening it writes. ${diskFault}`
            : "  A crawl is running, so the crawler's own database was not checked.",
        ]),
    `Index: ${verdict(indexProblems)}.`,
    ...problems.slice(0, MAX_SHOWN).map((problem) => `  ${problem}`),
  ]);
  if (problems.length > 0)
    throw new DamagedDataError(`${formatCount(problems.length, 'problem')} found. ${problems[0]}`);
}

// npm run docs: writes the commands and flags of docs/settings.md from their definitions.
// With --check it writes nothing, and fails if the page is stale. A path names another page.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { clusterSettings, flagName, generalSettings } from '#dist/common/index.js';
import { COMMANDS } from '#dist/scripts/cli/commandTable.js';

const PAGE = fileURLToPath(new URL('../../docs/settings.md', import.meta.url));
const MARKER = '<!-- The rest is generated from the code by: npm run docs -->';
/** The page must come out the same on every machine. */
const MACHINE_DEFAULTS = { threads: 'one for each core, up to 8' };

const code = (text) => `\`${text}\``;
const escaped = (text) => text.replace(/[*_<]/g, '\\$&');

/** The names that a valibot schema takes, nested ones with dots. */
function namesIn(schema, prefix = '') {
  if (schema.entries)
    return Object.entries(schema.entries).flatMap(([name, entry]) => {
      const inner = namesIn(entry, `${prefix}${name}.`);
      return inner.length > 0 ? inner : [prefix + name];
    });
  const parts = schema.pipe ?? [schema.wrapped, schema.value, schema.item];
  return parts.filter((part) => part?.kind === 'schema').flatMap((part) => namesIn(part, prefix));
}

function describeSetting([name, { form, placeholder, help, negation, fallback, schema }]) {
  const usage = form === 'file' ? `"${name}"` : [flagName(name), placeholder].filter(Boolean).join(' ');
  const shownDefault =
    MACHINE_DEFAULTS[name] ?? (['string', 'number'].includes(typeof fallback) ? fallback : undefined);
  const names = form === 'file' ? namesIn(schema) : [];
  const notes = [
    shownDefault !== undefined && `default: ${shownDefault}`,
    form === 'list' && 'repeatable',
    form === 'file' && 'settings file only',
    names.length > 0 && `takes ${names.map(code).join(', ')}`,
  ].filter(Boolean);
  const line = `- ${code(usage)}: ${escaped(help)}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
  return negation ? `${line}\n- ${code(flagName(name).replace('--', '--no-'))}: ${escaped(negation)}` : line;
}

/** Each setting stands once, under the commands that share it. */
function groupsOfSettings() {
  const groups = new Map([['every command', generalSettings]]);
  for (const [name, setting] of COMMANDS.flatMap(({ settings }) => Object.entries(settings))) {
    const takers = COMMANDS.filter(({ settings }) => settings[name] === setting).map((command) => command.name);
    const heading = takers.join(', ');
    groups.set(heading, { ...groups.get(heading), [name]: setting });
  }
  return groups.set('every command on a cluster', clusterSettings);
}

function reference() {
  const commands = COMMANDS.map(
    ({ name, operands, summary }) => `- ${code([name, operands].filter(Boolean).join(' '))}: ${escaped(summary)}`,
  );
  const groups = [...groupsOfSettings()].flatMap(([heading, settings]) => [
    `### For ${heading}`,
    Object.entries(settings).map(describeSetting).join('\n'),
  ]);
  return ['## Commands', commands.join('\n'), '## Flags', ...groups].join('\n\n');
}

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });
const [path = PAGE] = positionals;
const page = readFileSync(path, 'utf8');
const text = `${page.split(MARKER)[0]}${MARKER}\n\n${reference()}\n`;
const current = await format(text, { ...(await resolveConfig(PAGE)), parser: 'markdown' });
if (!values.check) writeFileSync(path, current);
else if (page !== current) {
  console.error(`${path} does not match the commands and flags in the code. Run: npm run docs`);
  process.exitCode = 1;
}

import { statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { InputError } from '../../../common/index.js';
import type { Variables } from '../Proxies.js';

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'microsoft-edge-stable',
  'msedge',
];
const MAC_APPLICATIONS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
};

/** The browser that the user named, or else one on the path or where installers put it. Throws InputError if there is none. */
export function findBrowser(named: string | undefined, variables: Variables): string {
  const onPath = (command: string): string[] =>
    (variables.PATH ?? '')
      .split(delimiter)
      .filter(Boolean)
      .flatMap((folder) => [join(folder, command), join(folder, `${command}.exe`)]);
  const found = (
    named === undefined ? [...COMMANDS.flatMap(onPath), ...installed(variables)] : [resolve(named), ...onPath(named)]
  ).find(isFile);
  if (found !== undefined) return found;
  throw new InputError(
    named === undefined
      ? 'Running JavaScript needs Chrome, Chromium or Edge, and none was found. Install one (on Debian: apt install chromium), name its program with --browser, or use --render never.'
      : `--browser: there is no program ${named}. Name the program file of Chrome, Chromium or Edge.`,
  );
}

function installed(variables: Variables): string[] {
  if (process.platform === 'darwin')
    return ['/', variables.HOME ?? '/'].flatMap((root) =>
      MAC_APPLICATIONS.map((name) => join(root, `Applications/${name}.app/Contents/MacOS/${name}`)),
    );
  const roots = [variables.PROGRAMFILES, variables['PROGRAMFILES(X86)'], variables.LOCALAPPDATA];
  return roots.flatMap((root) => (root ? WINDOWS_PROGRAMS.map((program) => join(root, program)) : []));
}

const RUN_AGAIN = 'then run the same command again.';

/** By the crawler's words for a cause. The first that matches holds. */
const REMEDIES: [cause: RegExp, remedy: string][] = [
  [/; --types \w+ would/, 'Run the same command with that flag, or name a page of the site as the seed.'],
  [/^it is encrypted/, 'Publish a copy that opens without a password.'],
  [/^it is a scan/, 'Run it through a program that recognises text, and publish the result.'],
  [/^it is (?:damaged|in the binary)/, 'Open the file in its own program, and save it again in a current format.'],
  [/--max-document-size/, 'Raise that limit, or name a smaller file.'],
  [/^sign-in failed/, 'Check login.form under "sites" in the settings file.'],
  [/^rendering failed: its scripts/, 'If the page is only slow, raise --parse-timeout and --timeout.'],
  [/\bline \d+ of .* says/, 'If the site is yours, change that, or use --ignore-robots with its host.'],
  [
    /intermediate/,
    "Have the site's server send its whole certificate chain, or name the missing certificate with --ca.",
  ],
  [
    /CERT_NOT_YET_VALID|certificate.*expired/,
    "Have the site's certificate renewed, or set this machine's clock right.",
  ],
  [/certificate.*another host/, "Use a host name that the site's certificate is made out to."],
  [/certificate/, 'Save the certificate of the authority that signed it as a PEM file, and name that with --ca.'],
  [/not an https server/, 'Begin the address with http://.'],
  [/only the proxy knows/, "Check the spelling of the host's name. If only the proxy knows it, use --allow-private."],
  [/proxy/i, 'Check the proxy and its login in http_proxy and https_proxy, or name the host in no_proxy.'],
  [/private address/, 'If that address is meant, name its host as a seed or use --allow-private.'],
  [
    /^robots\.txt un/,
    'If the site is yours, have its robots.txt answer 200 or 404, or use --ignore-robots with its host.',
  ],
  [/one of your rules|its site's "/, 'Change that in the settings file, or name another seed.'],
  [
    /noindex/,
    'The site asks not to be indexed. If it is yours, take the noindex out, or set ignoreRobotsTags for it under "sites"; if not, name another page.',
  ],
  [/JavaScript/, 'Run the same command with --render auto.'],
  [/^rendering failed|^it stayed empty/, 'Check that the page works in a browser, without a click or a login.'],
  [/^HTTP 403/, 'Give a login under "sites" in the settings file, or ask the site\'s owner to let this crawler in.'],
  [
    /redirect loop|too many redirects|more than \d+ redirects|bad redirect/,
    'Open the address in a browser, and name the one that it ends at as the seed.',
  ],
  [/^HTTP 401|login/, 'Give the site\'s login under "sites" in the settings file, or check the one that is there.'],
  [/^HTTP (?:404|410)/, 'The site is up, but has no page there. Check the path, or start from its home page.'],
  [
    /^HTTP 429|asked for a pause/,
    'The site asks for fewer requests. Wait, then run the same command with a longer --delay.',
  ],
  [/^HTTP 5|^empty answer/, `The site has a fault. Wait until it works in a browser, ${RUN_AGAIN}`],
  [
    /^HTTP \d/,
    "The site gives this crawler no page. Check the address, or ask the site's owner to let the crawler in.",
  ],
  [/^you removed/, 'To let it in again, run remove --undo with that name.'],
  [/--(?:include|exclude|max-depth)/, 'Change that flag, or name another seed.'],
  [/address is longer/, 'Raise --max-url-length, or name a shorter address.'],
  [/larger than/, 'Raise --max-page-size, or name a smaller page.'],
  [/^parser failed/, 'Raise --parse-timeout, or name another page.'],
  [
    /^it is (?:[\w.+-]+\/|binary|not HTML)|not HTML|no HTML/,
    'Dowser does not read that type. Name a page of the site as the seed.',
  ],
  [/^host name/, "Check the spelling of the host's name, and this machine's network."],
  [/^timed out/, 'Check that the site is up. If it is only slow, raise --timeout.'],
  [/^cannot be read/, "Check the folder's path and permissions."],
  [/^(?:connection|network|host|no valid answer)/, `Check the address and that the site is up, ${RUN_AGAIN}`],
];

/** What to do about a URL that gave no page for this reason. */
export function remedyFor(reason: string): string {
  const [, target, there] = /^it redirects to (\S+), and there: (.*)$/s.exec(reason) ?? [];
  // An address is the site's own text, and may hold any of the words above.
  const cause = (there ?? reason).replace(/https?:\/\/[^\s,]+/g, 'URL');
  const remedy = REMEDIES.find(([pattern]) => pattern.test(cause))?.[1];
  return remedy ?? (target ? 'Name the address that it redirects to as the seed.' : 'Name another page as the seed.');
}

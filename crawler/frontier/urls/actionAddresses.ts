/** The signs by which a link is known to change something, so that a crawler with a login leaves it alone. */
import { unescape } from 'node:querystring';
import { type Link, targetOf, withoutRoute } from '../../../common/index.js';

const VERBS = [
  'edit|delete|del|remove|destroy|trash|purge|erase|wipe|move|rename|restore|undelete|revert|rollback|undo|reset',
  '(?:un)?(?:watch|subscribe|follow|lock|block|ban|publish|protect|star|like|pin|assign)|(?:up|down)?vote|toggle',
  'approve|reject|cancel|revoke|disable|enable|(?:de)?activate|close|reopen|save|submit|update|create|add|mark',
].join('|');
/** These hardly ever name a page to read, as `/update` or `/watch` may. */
const PLAIN_VERBS = 'edit|delete|remove|destroy|trash|purge|revert|rollback|unsubscribe|unwatch';
const IS_VERB = new RegExp(`^(?:${VERBS})$`);
const IS_PLAIN_VERB = new RegExp(`^(?:${PLAIN_VERBS})$`);
const VERB_AND_OBJECT = new RegExp(
  `^(?:do|ve|form)?(?:${PLAIN_VERBS}|mark|move)(?:page|post|item|file|user|comment|attachment|source|all|read|patrolled)?$`,
);
const ACTION_PARAMETER = /^(?:\w*action|act|do|op|operation|cmd|command|task|mode|_?method|func)$/i;
const TOKEN_PARAMETER = /token|[cx]srf|nonce|sess_?key|sec_?tok|form_?key|^sesc$|^(?:confirm|security)_?(?:key|hash)$/i;
const PAGING_PARAMETER = /page|paging|next|prev|continu|cursor|skip/i;
const LEAST_TOKEN_LENGTH = 6;
/** What stands in a page for a secret of the login. */
const BLANKED = '***';
const SCRIPT_ENDING = /\.(?:php|aspx?|ashx|jspa?|action|do|cgi|pl|cfm)$/i;
const IDENTIFIER = /^(?:\d+|[\da-f-]{16,})$/i;

const SIGN_OUT_ADDRESS =
  /(?:^|[/=_.:?&-])(?:user|do)?(?:(?:log|sign)[_-]?(?:out|off)|end[_-]?session|abmelden|ausloggen|d[eé]connexion)(?:$|[/?&=;._-])/i;
const SIGN_OUT_LABEL =
  /^(?:(?:log|sign)[ -]?(?:me )?(?:out|off)|abmelden|ausloggen|uitloggen|afmelden|logga ut|(?:se )?déconne(?:xion|cter)|cerrar sesión|sair|esci|wyloguj(?: się)?|выйти|退出登录|登出|ログアウト|로그아웃)(?: ?[([].*)?$/i;
const ACTION_LABEL =
  /^(?:[Dd]elete|[Rr]emove|[Ee]dit|[Uu]nsubscribe|Löschen|Bearbeiten|Supprimer|Modifier|Eliminar|Удалить|删除|削除)(?: (?:this )?(?:page|post|item|file|entry|comment)| this| it)?$/;

export const signsOut = (url: string): boolean => SIGN_OUT_ADDRESS.test(unescape(targetOf(url)));

/** What is wrong with following an address while signed in, if anything. */
export function actionIn(url: string): string | undefined {
  const [path, query = ''] = targetOf(url).split(/\?(.*)/s);
  for (const [name, value] of new URLSearchParams(withoutRoute(query))) {
    if (
      TOKEN_PARAMETER.test(name) &&
      !PAGING_PARAMETER.test(name) &&
      (value.length >= LEAST_TOKEN_LENGTH || value === BLANKED)
    )
      return "it carries an action's token";
  }
  return queryActs(query) || pathActs(path, query !== '') ? 'it looks like a link that changes something' : undefined;
}

export function actionLinks(links: readonly Link[]): string[] {
  return links.filter(({ url, text }) => text.split('\n').some((label) => labelActs(label, url))).map(({ url }) => url);
}

/** Whether a link's own words say that it acts. A chapter may be called "Delete" too, but has a page's address. */
function labelActs(label: string, url: string): boolean {
  const target = targetOf(url);
  if (/\.html?$/i.test(target)) return false;
  return SIGN_OUT_LABEL.test(label) || (ACTION_LABEL.test(label) && /\?|\/\d+\/?$/.test(target));
}

/** The address without the values of its tokens, which are secrets. */
export function withoutTokens(url: string): string {
  return url.replace(/([?&])([^=&#]*)=[^&#]{6,}/g, (whole, separator: string, name: string) =>
    TOKEN_PARAMETER.test(name) && !PAGING_PARAMETER.test(name) ? `${separator}${name}=******` : whole,
  );
}

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);

function queryActs(query: string): boolean {
  const isVerb = (word: string): boolean => IS_VERB.test(word) || VERB_AND_OBJECT.test(word);
  return [...new URLSearchParams(query)].some(([name, value]) =>
    ACTION_PARAMETER.test(name)
      ? wordsOf(value).some(isVerb)
      : wordsOf(name).some((word) => VERB_AND_OBJECT.test(word)),
  );
}

/** `/pages/7/close` and `/deletePage.php` act. `/wiki/Delete`, `/sql-delete.html` and `/edit-your-profile` do not. */
function pathActs(path: string, hasQuery: boolean): boolean {
  const segments = unescape(path).split('/').filter(Boolean);
  return segments.some((segment, at) => {
    const name = segment.replace(SCRIPT_ENDING, '').replace(/^[_+]|^.*:/, '');
    const isLast = at === segments.length - 1;
    if (IS_PLAIN_VERB.test(name) && !/\.html?$/i.test(path)) return true;
    const isByNumber = IDENTIFIER.test(segments[at + 1] ?? '') || (isLast && IDENTIFIER.test(segments[at - 1] ?? ''));
    if (isByNumber && IS_VERB.test(name.toLowerCase()) && name !== 'watch') return true;
    const isCall = SCRIPT_ENDING.test(segment) || (isLast && hasQuery) || IDENTIFIER.test(segments[at + 1] ?? '');
    return isCall && wordsOf(name).some((word) => VERB_AND_OBJECT.test(word));
  });
}

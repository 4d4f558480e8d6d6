/** The signs by which a sign-in page is known. */
import type { ParsedDocument } from '../../../common/index.js';
import { isSignInAddress } from '../../frontier/urls/signInAddresses.js';
import type { PageFacts, UrlState, Verdict } from '../../state/UrlState.js';

const SPACED_WORDS = [
  'log ?[io]n|sign[ -]?[io]n|log-in|logged in|signed in|authentication required',
  'anmelden|anmeldung|angemeldet|einloggen|inloggen|aanmelden|logga in|logg? inn|log ind|kirjaudu',
  'connexion|se connecter|connectez-vous|iniciar? sesión|iniciar sessão|accedi',
  'zaloguj|logowanie|přihlášení|přihlásit|giriş yap|войти|войдите|вход|увійти|تسجيل الدخول|התחברות',
].join('|');
const SIGN_IN = `(?:(?<!\\p{L})(?:${SPACED_WORDS})(?!\\p{L})|登录|登入|登錄|ログイン|サインイン|로그인)`;
const SIGN_IN_WORDS = new RegExp(SIGN_IN, 'iu');
/** The whole title, or a whole part of it. "How to sign in" and "Login problems" are pages about it. */
const SIGN_IN_TITLE = new RegExp(
  String.raw`(?:^|[|:·–—»-] )(?:please )?${SIGN_IN}(?: required| page| to .*)?\s*(?:$|[|:·–—»‹\[-])`,
  'iu',
);
const SIGN_IN_NOTICE =
  /^(?:please (?:log|sign) ?in|you (?:must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)? ?in|(?:your )?session (?:has )?expired|login required)\b(?!.*(?:comment|reply)).{0,80}$/im;

/** A shorter line is a label, a menu entry or a notice. */
const LEAST_PROSE_LINE = 100;
const LEAST_PROSE = 600;

const SIGN_IN_PAGE = 'login page';
const DENIAL = new RegExp(`^(?:HTTP 40[13]|${SIGN_IN_PAGE})(?::|$)`);

export const mentionsSignIn = (text: string): boolean => SIGN_IN_WORDS.test(text);

export const demandsSignIn = (text: string): boolean => SIGN_IN_NOTICE.test(text);

export function isProse(lineLengths: Iterable<number>): boolean {
  let prose = 0;
  for (const length of lineLengths) if (length >= LEAST_PROSE_LINE && (prose += length) >= LEAST_PROSE) return true;
  return false;
}

/** A notice is looked for only where a login should have spared it. */
export function signInFacts(document: ParsedDocument, hadLogin: boolean): Pick<PageFacts, 'saysSignIn' | 'isBrief'> {
  return {
    saysSignIn: SIGN_IN_TITLE.test(document.title) || (hadLogin && demandsSignIn(document.blocks.text)) || undefined,
    isBrief: !isProse(contentLineLengths(document)) || undefined,
  };
}

/** No one sign is enough, since articles have login boxes and manuals have chapters on signing in. */
export function isSignInPage({ hasPasswordField, saysSignIn, isBrief }: PageFacts, url?: string): boolean {
  const signs = [hasPasswordField, saysSignIn, isBrief, url !== undefined && isSignInAddress(url)];
  return signs.filter(Boolean).length >= 2;
}

export const describeMissingLogin = (hadLogin: boolean): string =>
  hadLogin
    ? 'the site does not take the login; renew it under "sites" in the settings file'
    : 'it needs a login; give one under "sites" in the settings file';

export const signInVerdict = (hadLogin: boolean): Verdict => ({
  status: 'failed',
  detail: `${SIGN_IN_PAGE}: ${describeMissingLogin(hadLogin)}`,
});

/** Whether a URL was last refused, or asked for a login. */
export const wasDenied = ({ status, detail = '' }: Pick<UrlState, 'status' | 'detail'>): boolean =>
  status === 'failed' && DENIAL.test(detail);

function* contentLineLengths({ blocks }: ParsedDocument): Generator<number> {
  const { text } = blocks;
  for (let line = 0, start = 0; start < text.length; line++) {
    const end = text.indexOf('\n', start) + 1 || text.length + 1;
    if (!blocks.isBoilerplate(line)) yield end - start - 1;
    start = end;
  }
}

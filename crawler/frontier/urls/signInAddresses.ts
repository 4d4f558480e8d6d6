import { unescape } from 'node:querystring';
import { targetOf } from '../../../common/index.js';

const SIGN_IN_WORD =
  /(?:log|sign)[_-]?[io]n(?![a-z])|\bsessions?\/new\b|(?<![a-z])(?:sso|cas|idp|adfs|oidc|openid|o?auth|authori[sz]e|authenticate|saml(?:request)?|anmeld(?:en|ung)|connexion)(?![a-z])/i;

/** Whether an address is named like a sign-in page or an identity provider. */
export const isSignInAddress = (url: string): boolean => SIGN_IN_WORD.test(url);

/** Whether an address has the page in a parameter, to send the visitor back there. */
export function carriesReturnAddress(url: string, pageUrl: string): boolean {
  const query = url.indexOf('?');
  if (query < 0) return false;
  const [whole, target] = [pageUrl, targetOf(pageUrl)].map((text) => unescape(text));
  const values = [...new URLSearchParams(url.slice(query)).values()].map((value) => unescape(value));
  return values.some((value) => value === whole || value === target);
}

/** Whether an address is that of a form which is named as one, whatever parameters it adds. */
export function isSameForm(url: string, formUrl: string): boolean {
  const [own, form] = [new URL(url), new URL(formUrl)];
  if (own.origin !== form.origin || own.pathname !== form.pathname || own.hash !== form.hash) return false;
  const naming = [...form.searchParams].filter(([, value]) => isSignInAddress(value));
  return (
    isSignInAddress(form.pathname + form.hash) ||
    (naming.length > 0 && naming.every(([name, value]) => own.searchParams.get(name) === value))
  );
}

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

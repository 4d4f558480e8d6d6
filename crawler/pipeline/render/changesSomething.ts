import type { BrowserRequest } from '../../fetch/browser/Gateway.js';

const READING_METHODS = ['GET', 'HEAD', 'OPTIONS'];
const READING_ADDRESS =
  /(?:^|[/_.-])(?:m?search|quer(?:y|ies)|refresh(?:[_-]?token)?|(?:get|list|load|fetch|find)\w*)\/?$/i;
const GRAPHQL_QUERY = /"query"\s*:\s*"(?:\s|\\[nrt])*(?:query\b|fragment\b|\{)/;

/** Whether a script's request may change the site. Some applications read by POST, and only those that plainly do so pass. */
export function changesSomething({ method, url, body }: BrowserRequest): boolean {
  if (READING_METHODS.includes(method)) return false;
  if (method !== 'POST') return true;
  const text = Buffer.from(body ?? []).toString();
  if (/\bmutation\b/.test(text)) return true;
  return !(
    GRAPHQL_QUERY.test(text) ||
    READING_ADDRESS.test(new URL(url).pathname) ||
    text.includes('grant_type=refresh_token')
  );
}

/** A fragment such as `#/buttons` or `#!buttons` is a route: it names a page of its own in a JavaScript application. */
const ROUTE = /#(?:!?\/[^#]|![^/#])[^#]*/y;

/** The route of an address with its `#`, or nothing. `#/` alone is the page itself. */
export function routeOf(address: string): string {
  const start = address.indexOf('#');
  if (start < 0 || (address[start + 1] !== '/' && address[start + 1] !== '!')) return '';
  ROUTE.lastIndex = start;
  return ROUTE.exec(address)?.[0] ?? '';
}

/** Whether a link that begins with `#` leads to a route, the application's first page included. */
export const isRouteLink = (href: string): boolean => href.startsWith('#/') || href.startsWith('#!');

/** The address that the server is asked for. */
export function withoutRoute(url: string): string {
  const start = url.indexOf('#');
  return start < 0 ? url : url.slice(0, start);
}

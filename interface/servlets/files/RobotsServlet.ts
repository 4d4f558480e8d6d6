import type { Servlet, Exchange } from '../../http/Servlet.js';

/** Result pages are endless, so crawlers are kept out of them. */
export class RobotsServlet implements Servlet {
  readonly path = '/robots.txt';
  readonly audience = 'anyone';

  serve({ http, links }: Exchange): void {
    http.body = `User-agent: *\nAllow: ${links.to('/manual/')}\nDisallow: /\n`;
  }
}

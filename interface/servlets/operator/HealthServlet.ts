import type { Servlet, Exchange } from '../../http/Servlet.js';

/** The process answers. It asks nothing of the index, whose failure a restart would not mend. */
export class HealthServlet implements Servlet {
  readonly path = '/health';
  readonly audience = 'anyone';

  serve({ http }: Exchange): void {
    http.body = { status: 'ok' };
  }
}

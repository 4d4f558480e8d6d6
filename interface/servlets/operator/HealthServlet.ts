import type { Servlet, Visit } from '../../http/Servlet.js';

/** The process answers. It asks nothing of the index, whose failure a restart would not mend. */
export class HealthServlet implements Servlet {
  readonly path = '/health';
  readonly audience = 'anyone';

  serve({ http }: Visit): void {
    http.body = { status: 'ok' };
  }
}

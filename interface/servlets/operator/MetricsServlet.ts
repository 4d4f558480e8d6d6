import type { OperatorReports } from '../../../common/index.js';
import type { Logger } from '../../config/dependencies.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';
import type { Metrics } from '../../observability/Metrics.js';

export class MetricsServlet implements Servlet {
  readonly path = '/metrics';
  readonly audience = 'operator';

  constructor(
    private readonly metrics: Metrics,
    private readonly reports: OperatorReports,
    private readonly queue: SearchQueue,
    private readonly logger: Logger,
  ) {}

  async serve({ http }: Exchange): Promise<void> {
    // The counts of failed requests are needed most when the data cannot be read.
    const status = await this.reports.status().catch((error: unknown) => {
      this.logger.error({ err: error }, 'status is unreadable');
      return undefined;
    });
    http.body = await this.metrics.expose(status, this.queue.size);
    http.set('Content-Type', this.metrics.contentType);
  }
}

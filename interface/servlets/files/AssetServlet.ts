import type { Assets } from '../../assets/Assets.js';
import { HttpError } from '../../http/HttpError.js';
import { IMAGE_POLICY } from '../../http/securityHeaders.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';

/** Any origin may load these: the widget runs on other sites, and a cached copy has no origin at all. */
export class AssetServlet implements Servlet {
  readonly audience = 'anyone';

  /** A path with no `:name` in it serves the one asset that is named here. */
  constructor(
    private readonly assets: Assets,
    readonly path = '/assets/:version/:name',
    private readonly name?: string,
  ) {}

  serve({ http, pathParts }: Exchange): void {
    const asset = this.assets.get(this.name ?? pathParts.name);
    if (!asset) throw new HttpError(404, 'not_found', 'There is no such file.');
    const isVersioned = pathParts.version === this.assets.version;
    http.set({
      'Cache-Control': isVersioned ? 'public, max-age=31536000, immutable' : 'public, no-cache',
      'Access-Control-Allow-Origin': '*',
      'Cross-Origin-Resource-Policy': 'cross-origin',
      'Content-Security-Policy': IMAGE_POLICY,
    });
    http.body = asset.bytes;
    http.type = asset.type;
    http.etag = this.assets.version;
    if (http.fresh) http.status = 304;
  }
}

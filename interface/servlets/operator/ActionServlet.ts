import type { Context } from 'koa';
import type { AccessControl } from '../../access/AccessControl.js';
import { badParameter, HttpError } from '../../http/HttpError.js';
import { ownPage } from '../../http/ownPage.js';
import { Parameters } from '../../http/Parameters.js';
import { readForm, readJson } from '../../http/readBody.js';
import type { Exchange, Servlet } from '../../http/Servlet.js';
import { type Action, type Outcome, OUTCOMES } from '../../operating/actions.js';
import { inPlainWords } from '../../operating/inPlainWords.js';
import type { Views } from '../../presentation/Views.js';

/** These say who asks and where to go on, and are no part of the action. */
const ENVELOPE = ['csrf', 'token', 'next'];

/** One action, for programs. Its fields come as JSON, as a form or in the query. */
export class ActionServlet implements Servlet {
  readonly method = 'POST';
  readonly audience = 'operator';

  constructor(
    private readonly action: Action,
    private readonly access: AccessControl,
    readonly path = `/api/${action.name}`,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const outcome = await this.carryOut(exchange);
    exchange.http.body = { outcome, message: OUTCOMES[outcome] };
  }

  protected async carryOut({ http, parameters, links }: Exchange): Promise<Outcome> {
    const body = await readFields(http);
    this.access.refuseForgery(http, parameters, body);
    const given = new Parameters(`${http.querystring}&${body.toString()}`);
    // A misspelt url would otherwise refresh everything.
    const unknown = given.names.find((name) => !this.action.fields.includes(name) && !ENVELOPE.includes(name));
    if (unknown !== undefined)
      throw badParameter(unknown.slice(0, 100), 'is not known. JSON needs Content-Type: application/json');
    return inPlainWords(this.action.run(given, links));
  }
}

/** The same for a form, which leads back to its page. */
export class ActionFormServlet extends ActionServlet {
  constructor(
    action: Action,
    access: AccessControl,
    private readonly views: Views,
  ) {
    super(action, access, `/actions/${action.name}`);
  }

  override async serve(exchange: Exchange): Promise<void> {
    const { http, parameters, links } = exchange;
    const next = ownPage(parameters.text('next'), '/status.html');
    try {
      const done = await this.carryOut(exchange);
      http.status = 303;
      http.redirect(links.to(`${next}${next.includes('?') ? '&' : '?'}done=${done}`));
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      http.status = error.status;
      this.views.send(exchange, 'refused', { message: error.message.replace(/^The parameter/, 'The field'), next });
    }
  }
}

async function readFields(http: Context): Promise<URLSearchParams> {
  if (!http.is('json')) return readForm(http);
  const textOf = (name: string, value: unknown): string => {
    if (typeof value === 'string' || typeof value === 'boolean') return String(value);
    if (name === 'words' && Array.isArray(value) && value.every((word) => typeof word === 'string'))
      return value.join(',');
    throw badParameter(name, 'must be text');
  };
  return new URLSearchParams(
    Object.entries(await readJson(http)).map(([name, value]): [string, string] => [name, textOf(name, value)]),
  );
}

import type { ServerResponse } from 'node:http';
import { stringifyExact } from '@docket/json';
import { errorResponse, RpcError } from '../messages';

/** The code that the SDKs give for a request that the transport turns away. */
const TRANSPORT_ERROR = -32000;

const HEADERS: Record<number, Record<string, string>> = {
  401: { 'www-authenticate': 'Bearer' },
  405: { allow: 'GET, POST, DELETE' },
  429: { 'retry-after': '5' },
  503: { 'retry-after': '5' },
};

export class HttpRefusal extends RpcError {
  constructor(
    readonly status: number,
    message: string,
    code = TRANSPORT_ERROR,
    readonly id: unknown = null,
  ) {
    super(code, message);
  }

  sendTo(response: ServerResponse): void {
    if (response.headersSent) return void response.destroy();
    response
      .writeHead(this.status, { 'content-type': 'application/json', ...HEADERS[this.status] })
      .end(stringifyExact(errorResponse(this.id, this)));
  }
}

/** The same for one that is another key's, so that nobody learns which ids exist. */
export function noSuchSession(): HttpRefusal {
  return new HttpRefusal(404, 'This key has no such session. Begin a new one.');
}

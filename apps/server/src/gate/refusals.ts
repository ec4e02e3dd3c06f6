// Under /v1 every failure has the same shape, whether the engine, the parser or the router met it.
import { Refusal } from '@docket/events';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { httpStatusOf, shorten, type ErrorTranslator } from '../transport/errors';

const METHODS = ['GET', 'POST', 'DELETE'] as const;

export function refusalBody({ code, message }: Refusal): { code: string; message: string } {
  return { code, message: shorten(message) };
}

/** The router gives up on such a URL before any route or handler is chosen. */
export function refuseUnreadableUrl(error: FastifyError, _: unknown, reply: FastifyReply): void {
  const problem = error.code === 'FST_ERR_MAX_PARAM_LENGTH' ? 'a part that is too long' : 'a bad escape';
  void reply.code(400).send({ code: 'BAD_INPUT', message: `The URL has ${problem}.` });
}

export function answerRefusals(scope: FastifyInstance, errors: ErrorTranslator): void {
  const refuse = (reply: FastifyReply, error: unknown, status?: number): void => {
    const refusal = errors.toRefusal(error);
    if (refusal.code === 'UNAUTHENTICATED') void reply.header('www-authenticate', 'Bearer');
    void reply.code(status ?? httpStatusOf(refusal.code)).send(refusalBody(refusal));
  };

  scope.setErrorHandler((error: FastifyError, request, reply) => {
    if (request.is404) refuseRoute(request, reply);
    else if (request.headers.authorization === undefined)
      refuse(reply, new Refusal('UNAUTHENTICATED', 'Send a key as the header "Authorization: Bearer KEY".'));
    else if (error.code === 'FST_ERR_CTP_INVALID_MEDIA_TYPE')
      refuse(reply, new Refusal('BAD_INPUT', 'Send JSON, with "Content-Type: application/json".'), 415);
    else refuse(reply, error);
  });
  scope.setNotFoundHandler(refuseRoute);

  function refuseRoute({ method, url }: FastifyRequest, reply: FastifyReply): void {
    const [path = ''] = url.split('?');
    const allowed = METHODS.filter((each) => scope.findRoute({ method: each, url: path }));
    if (allowed.length === 0)
      return refuse(reply, new Refusal('NOT_FOUND', `There is no route ${path}. See /openapi.json.`));
    void reply.header('allow', allowed.join(', '));
    refuse(reply, new Refusal('BAD_INPUT', `${path} takes ${allowed.join(' or ')}, not ${method}.`), 405);
  }
}

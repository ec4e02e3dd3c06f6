import { join } from 'node:path';
import { verifierPage } from '@docket/documents';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { signInOrigins } from './sign-in-origins';

const BUILD = join(__dirname, '../../../../../console');

/** Named one by one, so that a mistyped API path is still a 404 and never a page. */
const SECTIONS =
  'decisions sessions budgets incidents review agents activity trees permissions changes access-reviews monitors restarts reports callback'.split(
    ' ',
  );

/** The page holds a key and shows what agents wrote, so it runs only its own files and talks only to us. */
function contentPolicy(otherOrigins: string[]): string {
  return [
    "default-src 'none'",
    ...['script', 'style', 'font', 'img'].map((kind) => `${kind}-src 'self'`),
    ["connect-src 'self'", ...otherOrigins].join(' '),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
}

/** `issuer` is the identity provider's, if people sign in through one. */
export async function serveConsole(fastify: FastifyInstance, issuer: string | undefined): Promise<void> {
  const origins = signInOrigins(issuer);
  await fastify.register(async (scope) => {
    scope.addHook('onRequest', (_, reply, done) => {
      void reply.headers({ 'x-content-type-options': 'nosniff', 'referrer-policy': 'no-referrer' });
      done();
    });
    await scope.register(fastifyStatic, {
      root: join(BUILD, 'assets'),
      prefix: '/assets/',
      preCompressed: true,
      // Each name holds a hash of the file.
      immutable: true,
      maxAge: '1y',
    });
    const page = async (_: unknown, reply: FastifyReply): Promise<FastifyReply> =>
      reply
        .headers({
          'content-security-policy': contentPolicy(await origins()),
          'cache-control': 'no-store',
        })
        .sendFile('index.html', BUILD, { cacheControl: false });
    for (const path of ['/', ...SECTIONS.flatMap((name) => [`/${name}`, `/${name}/*`])])
      scope.get(path, page);
    // To be saved, and opened from disk. It holds nothing of any workspace.
    scope.get('/verify.html', async (_, reply) =>
      reply
        .headers({ 'content-disposition': 'attachment; filename="verify.html"', 'cache-control': 'no-store' })
        .type('text/html; charset=utf-8')
        .send(await verifierPage()),
    );
  });
}

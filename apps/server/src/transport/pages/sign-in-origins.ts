import { z } from 'zod';

const TIMEOUT_MS = 2000;
const KEEP_MS = 60_000;

const discovery = z.object({ token_endpoint: z.url({ protocol: /^https?$/ }) });

/**
 * Gives the origins that a browser must reach to sign in. Some providers hand out tokens from another
 * host than the issuer's, and only their discovery document says which.
 */
export function signInOrigins(issuer: string | undefined): () => Promise<string[]> {
  if (issuer === undefined) return () => Promise.resolve([]);
  let tokenOrigin: string | undefined;
  let askedAtMs = -Infinity;
  let asking: Promise<void> | undefined;
  return async () => {
    if (performance.now() - askedAtMs > KEEP_MS) {
      askedAtMs = performance.now();
      // The console must open for keys while the provider is down.
      asking = discoverTokenOrigin(issuer).then(
        (found) => void (tokenOrigin = found),
        () => undefined,
      );
    }
    if (tokenOrigin === undefined) await asking;
    return [...new Set([new URL(issuer).origin, tokenOrigin ?? []].flat())];
  };
}

async function discoverTokenOrigin(issuer: string): Promise<string> {
  const address = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const response = await fetch(address, { redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
  return new URL(discovery.parse(await response.json()).token_endpoint).origin;
}

// The authorization-code flow of a public client, with PKCE. Only those who sign in this way load it.
import * as oauth from 'oauth4webapi';
import type { Tokens, Renewal } from './tokens';
import { fetchProvider, type IdentityProvider } from './provider';

const STORAGE_NAME = 'docket.sign-in';
const TIMEOUT_MS = 5000;
/** A token is renewed once this share of its life has passed. */
const RENEW_AT = 0.75;

/** What must outlast the visit to the provider. */
interface PendingSignIn {
  verifier: string;
  state: string;
  nonce: string;
  workspace: string;
  returnTo: string;
}

interface Provider {
  provider: IdentityProvider;
  server: oauth.AuthorizationServer;
  client: oauth.Client;
  options: {
    [oauth.allowInsecureRequests]: boolean;
    signal: () => AbortSignal;
    additionalParameters: Record<string, string>;
  };
}

const redirectUri = (): string => `${location.origin}/callback`;

export async function leaveForProvider(workspace: string): Promise<void> {
  if (!isSecureContext) throw new Error('Signing in this way needs the console to be served over https.');
  const { provider, server, options } = await discover();
  const pending: PendingSignIn = {
    verifier: oauth.generateRandomCodeVerifier(),
    state: oauth.generateRandomState(),
    nonce: oauth.generateRandomNonce(),
    workspace,
    returnTo: location.pathname + location.search,
  };
  const address = new URL(server.authorization_endpoint ?? '');
  oauth.checkProtocol(address, provider.issuer.startsWith('https:'));
  for (const [name, value] of Object.entries({
    ...options.additionalParameters,
    response_type: 'code',
    client_id: provider.clientId,
    redirect_uri: redirectUri(),
    scope: provider.scopes.join(' '),
    code_challenge: await oauth.calculatePKCECodeChallenge(pending.verifier),
    code_challenge_method: 'S256',
    state: pending.state,
    nonce: pending.nonce,
  })) {
    address.searchParams.set(name, value);
  }
  sessionStorage.setItem(STORAGE_NAME, JSON.stringify(pending));
  location.assign(address);
}

export async function returnFromProvider(arrival: URL): Promise<{ issued: Tokens; returnTo: string }> {
  const pending = JSON.parse(sessionStorage.getItem(STORAGE_NAME) ?? 'null') as PendingSignIn | null;
  sessionStorage.removeItem(STORAGE_NAME);
  if (!pending) throw new Error('It was not begun in this tab');
  const { provider, server, client, options } = await discover();
  const parameters = oauth.validateAuthResponse(server, client, arrival, pending.state);
  const response = await oauth.authorizationCodeGrantRequest(
    server,
    client,
    oauth.None(),
    parameters,
    redirectUri(),
    pending.verifier,
    options,
  );
  const tokens = await oauth.processAuthorizationCodeResponse(server, client, response, {
    expectedNonce: pending.nonce,
    requireIdToken: true,
  });
  return { issued: tokensIn(tokens, provider, pending.workspace), returnTo: pending.returnTo };
}

export async function renewToken({ refreshToken, workspace }: Renewal): Promise<Tokens> {
  const { provider, server, client, options } = await discover();
  const response = await oauth.refreshTokenGrantRequest(server, client, oauth.None(), refreshToken, options);
  return tokensIn(
    await oauth.processRefreshTokenResponse(server, client, response),
    provider,
    workspace,
    refreshToken,
  );
}

function tokensIn(
  tokens: oauth.TokenEndpointResponse,
  provider: IdentityProvider,
  workspace: string,
  earlier?: string,
): Tokens {
  const claims =
    provider.audience === provider.clientId ? oauth.getValidatedIdTokenClaims(tokens) : undefined;
  const token = provider.audience === provider.clientId ? tokens.id_token : tokens.access_token;
  if (token === undefined) throw new Error('The provider gave no ID token');
  const lifeSeconds = claims ? claims.exp - claims.iat : tokens.expires_in;
  const refreshToken = tokens.refresh_token ?? earlier;
  return {
    token: workspace ? `${workspace}:${token}` : token,
    renewal:
      refreshToken && lifeSeconds
        ? { refreshToken, workspace, dueAtMs: Date.now() + RENEW_AT * lifeSeconds * 1000 }
        : undefined,
  };
}

async function discover(): Promise<Provider> {
  const provider = await fetchProvider();
  if (!provider) throw new Error('This server has no identity provider');
  const { audience, clientId } = provider;
  const issuer = new URL(provider.issuer);
  const options: Provider['options'] = {
    // The server takes a plain http issuer only on loopback.
    [oauth.allowInsecureRequests]: issuer.protocol === 'http:',
    signal: () => AbortSignal.timeout(TIMEOUT_MS),
    additionalParameters: audience !== clientId && URL.canParse(audience) ? { resource: audience } : {},
  };
  const response = await oauth.discoveryRequest(issuer, options).catch(() => {
    throw new Error(`The identity provider at ${issuer.host} cannot be reached`);
  });
  return {
    provider,
    options,
    server: await oauth.processDiscoveryResponse(issuer, response),
    client: { client_id: clientId },
  };
}

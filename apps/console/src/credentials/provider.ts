/** The identity provider that the server trusts. */
export interface IdentityProvider {
  issuer: string;
  clientId: string;
  audience: string;
  scopes: string[];
}

export async function fetchProvider(): Promise<IdentityProvider | null> {
  const response = await fetch('/sign-in');
  return ((await response.json()) as { oidc: IdentityProvider | null }).oidc;
}

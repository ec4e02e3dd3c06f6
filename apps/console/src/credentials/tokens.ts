/** What signing in gives: a key, or a person's token. */
export interface Tokens {
  token: string;
  /** If the identity provider lets the token be renewed. */
  renewal?: Renewal;
}

export interface Renewal {
  refreshToken: string;
  dueAtMs: number;
  workspace: string;
}

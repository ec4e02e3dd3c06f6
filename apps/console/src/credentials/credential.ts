import { Store } from '../store';
import type { Tokens } from './tokens';

export interface Credential extends Tokens {
  /** Stays the same while a person's token is renewed, and across the tabs that share it. */
  session: string;
}

type Message =
  | { kind: 'ask' }
  | { kind: 'offer' | 'renewed'; credential: Credential }
  | { kind: 'ended'; session: string };

const STORAGE_NAME = 'docket.credential';
const RETRY_RENEWAL_MS = 10_000;

/** Kept for the life of the tab, and not for the next user of the browser. */
export const credential = new Store(
  (JSON.parse(sessionStorage.getItem(STORAGE_NAME) ?? 'null') as Credential | null) ?? undefined,
);

/** Why the last session ended, if the person did not end it. */
export const signOutNotice = new Store<string | undefined>(undefined);

let isKeyBeingReplaced = false;

const otherTabs = new BroadcastChannel(STORAGE_NAME);
const tell = (message: Message): void => otherTabs.postMessage(message);

function keep(next: Credential | undefined): void {
  if (next) sessionStorage.setItem(STORAGE_NAME, JSON.stringify(next));
  else sessionStorage.removeItem(STORAGE_NAME);
  credential.set(next);
}

function keepInAllTabs(next: Credential): void {
  keep(next);
  tell({ kind: 'renewed', credential: next });
}

export function signIn(given: Tokens): void {
  signOutNotice.set(undefined);
  keep({ ...given, session: String(Math.random()) });
}

export function signOut(notice?: string): void {
  const session = credential.get()?.session;
  if (session === undefined) return;
  tell({ kind: 'ended', session });
  signOutNotice.set(notice);
  keep(undefined);
}

export async function currentToken(): Promise<string> {
  // A refresh token may be good for one use only, so requests and tabs take turns.
  if (isRenewalDue(credential.get())) await navigator.locks.request(STORAGE_NAME, renew);
  return credential.get()?.token ?? '';
}

/** Takes on the key that `rotate` gives. Until then a refusal of the old one must not end the session. */
export async function replaceOwnKey(rotate: () => Promise<string>): Promise<string> {
  isKeyBeingReplaced = true;
  try {
    const token = await rotate();
    const held = credential.get();
    if (held) keepInAllTabs({ ...held, token });
    return token;
  } finally {
    isKeyBeingReplaced = false;
  }
}

/** Ends the session, unless the token that was refused is no longer the one in use. */
export function onRefused(token: string, cause: string): void {
  if (token === credential.get()?.token && !isKeyBeingReplaced) signOut(`You were signed out. ${cause}`);
}

function isRenewalDue(held: Credential | undefined): held is Required<Credential> {
  return held?.renewal !== undefined && held.renewal.dueAtMs <= Date.now();
}

/** If it fails, the old token serves until the server refuses it, which ends the session. */
async function renew(): Promise<void> {
  const held = credential.get();
  if (!isRenewalDue(held)) return;
  const fresh = await import('./oidc')
    .then(({ renewToken }) => renewToken(held.renewal))
    .catch(() => ({ renewal: { ...held.renewal, dueAtMs: Date.now() + RETRY_RENEWAL_MS } }));
  if (credential.get() === held) keepInAllTabs({ ...held, ...fresh });
}

/** A link opened in a new tab joins the session of the others, and signing out of one signs out of all. */
export function shareBetweenTabs(): void {
  let isNew = credential.get() === undefined && location.pathname !== '/callback';
  if (isNew) tell({ kind: 'ask' });
  credential.subscribe(() => (isNew = false));
  otherTabs.onmessage = ({ data }: MessageEvent<Message>) => {
    const held = credential.get();
    if (data.kind === 'ask' && held) tell({ kind: 'offer', credential: held });
    if (data.kind === 'offer' && isNew) keep(data.credential);
    if (data.kind === 'renewed' && data.credential.session === held?.session) keep(data.credential);
    if (data.kind === 'ended' && data.session === held?.session) keep(undefined);
  };
}

/** A fragment never reaches a server or its logs. It is taken out so that a copied address holds no key. */
export function takeKeyFromAddress(): void {
  const key = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('key');
  if (key === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  signIn({ token: key });
}

import { useEffect, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { SignedOutFrame } from './signed-out-frame';
import { Loading } from '../ui';
import { signIn, signOutNotice } from '../credentials/credential';

/** A code can be exchanged only once, however often the page is rendered. */
let finishing: Promise<string> | undefined;

async function finish(): Promise<string> {
  try {
    const arrival = new URL(location.href);
    const { issued, returnTo } = await (await import('../credentials/oidc')).returnFromProvider(arrival);
    signIn(issued);
    return returnTo;
  } catch (error) {
    const { message, error_description: said, error: code } = error as Record<string, string | undefined>;
    signOutNotice.set(`Signing in failed: ${said ?? code ?? message}.`);
    return '/';
  }
}

export function CallbackPage(): ReactNode {
  const navigate = useNavigate();
  useEffect(() => void (finishing ??= finish()).then((to) => navigate(to, { replace: true })), [navigate]);
  return (
    <SignedOutFrame title="Signing you in">
      <Loading rows={2} />
    </SignedOutFrame>
  );
}

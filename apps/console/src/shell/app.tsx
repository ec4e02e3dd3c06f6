import { Button } from '@mantine/core';
import { Suspense, useLayoutEffect, useMemo, type ReactNode } from 'react';
import { Route, Routes, useLocation } from 'react-router';
import { ApiError } from '../api/request';
import { CallbackPage } from './callback-page';
import { credential, signOut } from '../credentials/credential';
import { noteIdentity } from '../credentials/tabs';
import { DialogHost } from '../forms/dialog-host';
import { useLiveUpdates } from '../session/live';
import { useSessionStatus, type SessionStatus } from '../session/status';
import { allows, SessionContext, type Session } from '../session/session';
import { SignInPage } from './sign-in-page';
import { useStore } from '../store';
import { Empty, Failure, Loading } from '../ui';
import { SignedOutFrame } from './signed-out-frame';
import { Frame } from './frame';
import { PageBoundary } from './page-boundary';
import { SECTIONS } from './sections';

export function App(): ReactNode {
  const session = useStore(credential)?.session;
  if (useLocation().pathname === '/callback') return <CallbackPage />;
  return session ? <Connecting key={session} /> : <SignInPage />;
}

function Connecting(): ReactNode {
  const { status, error, isRefused, lostSinceMs } = useSessionStatus();
  useLiveUpdates(!isRefused);
  const [workspace, id, name] = [status?.workspace.name, status?.me.id, status?.me.name];
  useLayoutEffect(() => {
    if (workspace && id) noteIdentity({ workspace, id }, name ?? id);
  }, [workspace, id, name]);
  // Links name the workspace, so no page is drawn before it is noted.
  const isNoted = useStore(credential)?.identity !== undefined;
  if (status && !isRefused) return isNoted && <SignedIn status={status} lostSinceMs={lostSinceMs} />;
  if (!error) return null;
  const isRevoked = error instanceof ApiError && error.ownStanding === 'REVOKED';
  return (
    <SignedOutFrame title={isRevoked ? 'Your access was revoked' : 'Docket cannot be opened'}>
      {isRevoked ? (
        <p>You can no longer read or change anything in this workspace. Ask one of its admins why.</p>
      ) : (
        <Failure error={error} />
      )}
      {!isRefused && <p className="muted">This page keeps trying, and opens by itself.</p>}
      <Button variant="default" onClick={() => signOut()}>
        Sign in another way
      </Button>
    </SignedOutFrame>
  );
}

function SignedIn({ status, lostSinceMs }: { status: SessionStatus; lostSinceMs?: number }): ReactNode {
  const session = useMemo<Session>(
    () => ({ ...status, can: (ability) => allows(status.me.roles, ability) }),
    [status],
  );
  const { pathname } = useLocation();
  return (
    <SessionContext.Provider value={session}>
      <Frame lostSinceMs={lostSinceMs}>
        <PageBoundary resetOn={pathname}>
          {/* With a key, the page that was left does not stay on while the next one's script is awaited. */}
          <Suspense key={pathname.split('/')[1]} fallback={<Loading />}>
            <Routes>
              {SECTIONS.map(({ path, name, needs, Page }) => (
                <Route
                  key={path}
                  path={path === '/' ? path : `${path}/*`}
                  element={
                    !needs || session.can(needs) ? (
                      <Page />
                    ) : (
                      <Empty title={`Your roles do not open ${name}`}>An admin can change your roles.</Empty>
                    )
                  }
                />
              ))}
              <Route path="*" element={<Empty title="There is no such page" />} />
            </Routes>
          </Suspense>
        </PageBoundary>
      </Frame>
      <DialogHost />
    </SessionContext.Provider>
  );
}

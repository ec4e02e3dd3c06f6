import type { ReactNode } from 'react';
import logo from '../logo.svg';

/** The frame of what is shown before anyone is signed in. */
export function SignedOutFrame({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="signed-out">
      <img src={logo} alt="" width={36} height={36} />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

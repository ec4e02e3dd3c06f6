import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { SessionList } from './list';
import { SessionPage } from './session';

export default function SessionsPage(): ReactNode {
  return (
    <Routes>
      <Route index element={<SessionList />} />
      <Route path=":id" element={<SessionPage by="position" />} />
    </Routes>
  );
}

import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { ChangeList } from './list';
import { RequestPage } from './request-page';

export default function ChangesPage(): ReactNode {
  return (
    <Routes>
      <Route index element={<ChangeList />} />
      <Route path=":id" element={<RequestPage />} />
    </Routes>
  );
}

import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { SessionPage } from '../sessions/session';
import { DecisionList } from './list';
import { DecisionDetails } from './details';

export default function DecisionsPage(): ReactNode {
  return (
    <Routes>
      <Route index element={<DecisionList />} />
      <Route path=":id" element={<DecisionDetails />} />
      <Route path=":id/conversation" element={<SessionPage by="proposal" />} />
    </Routes>
  );
}

import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { TreeList } from './list';
import { NodePage } from './node-page';
import '../permissions/permissions.css';
import './trees.css';

export default function TreesPage(): ReactNode {
  return (
    <Routes>
      <Route index element={<TreeList />} />
      <Route path=":tree" element={<NodePage />} />
    </Routes>
  );
}

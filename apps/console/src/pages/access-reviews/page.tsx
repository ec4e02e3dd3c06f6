import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { ReviewList } from './list';
import { ReviewPage } from './review';
import './access-reviews.css';

export default function AccessReviewsPage(): ReactNode {
  return (
    <Routes>
      <Route index element={<ReviewList />} />
      <Route path=":id" element={<ReviewPage />} />
    </Routes>
  );
}

import { access } from './access';
import { accessReviews } from './access-reviews';
import { changes } from './changes';
import { decisions } from './decisions';
import { dataExports } from './exports';
import { incidents } from './incidents';
import { sample } from './sample';
import { stops } from './stops';

export const TABLES = {
  access,
  changes,
  accessReviews,
  stops,
  incidents,
  exports: dataExports,
  decisions,
  sample,
};

export type TableName = keyof typeof TABLES;

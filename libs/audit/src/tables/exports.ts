import { isInside, type Table } from './table';

export const dataExports: Table = {
  file: 'tables/exports.csv',
  about:
    'Each export or download that was recorded in the period. Docket 0.1.0 recorded none, and other reads are only in the evidence.',
  facts: ['event', 'time', 'reader', 'what', 'id', 'format', 'ledgerSize'],
  words: ['readerName', 'filter'],
  reads: ({ type, data }) => type === 'DataRead' && data.export !== undefined,
  begin: (scope) => ({
    add({ type, position, time, actor, data }) {
      if (type !== 'DataRead' || !data.export || !isInside(scope, time)) return [];
      const { what, id, format, size } = data.export;
      return [{ event: position, time, reader: actor, what, id, format, ledgerSize: size }];
    },
    finish: () => [],
  }),
};

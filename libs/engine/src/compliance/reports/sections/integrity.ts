import type { ReportSection } from '@docket/contract';
import { peekCheckpoint } from '@docket/proof';
import { table, type Composer } from '../composer';

export async function integrity(the: Composer): Promise<ReportSection> {
  const { checkpoint, verifierKey, size } = the.report.data;
  const damaged = the.figure('ledger/damaged', 'Events whose content fails its hash');
  const differs = the.figure('ledger/rootDiffers', 'Checkpoints that the ledger contradicts');
  const { readOnlyReason } = the.report;
  the.figure(
    'ledger/readOnly',
    'Faults that keep the ledger read-only',
    Number(readOnlyReason !== undefined),
  );
  const restores = the.figure('ledger/restores', 'Restores from backup');
  const corrections = the.figure(
    'ledger/clockCorrections',
    'Corrections of the clock, after which event times are ahead of the calendar',
  );
  const retention = the.figure('ledger/retentionDays', 'Days for which content is kept');
  the.figures({
    'ledger/shortRetention': 'Retention settings under six months',
    'ledger/droppedEarly': 'Contents dropped by a retention under six months',
  });
  const agreement =
    damaged.value + differs.value === 0
      ? "Every event under the checkpoint was hashed again for this report, and all agree with its signature. That is the server's own word: docket verify checks an export with nothing but the verifier key. Take that by another route than this report."
      : 'THE LEDGER DOES NOT AGREE WITH ITS SIGNED CHECKPOINT. It has been altered or damaged, and no figure in this report can be relied on.';
  return {
    key: 'integrity',
    title: "The ledger's integrity",
    text:
      readOnlyReason === undefined
        ? agreement
        : `THE LEDGER IS READ-ONLY: ${readOnlyReason}. So this report is a draft, which the ledger does not record, and events may be missing from it. ${damaged.value + differs.value === 0 ? 'Those that it counts agree with the checkpoint in the database.' : agreement}`,
    figures: [
      the.figure('ledger/events', 'Events hashed again'),
      damaged,
      ...the.figures({
        'ledger/erased': 'Contents changed by erasure',
        'ledger/dropped': 'Contents dropped by retention',
        'ledger/ageMs': 'Age of the ledger',
      }),
      restores,
      ...(corrections.value > 0 ? [corrections] : []),
    ],
    charts: [],
    tables: [
      ...table(
        'The checkpoint',
        ['Part', 'Value'],
        [
          ['Covers', `Events 0 to ${size - 1}`],
          ['Root hash', peekCheckpoint(checkpoint).root.toString('base64')],
          ['Root matches', differs.value === 0 ? 'Yes' : 'NO'],
          ['Verifier key', verifierKey],
          [
            'Retention',
            retention.value === 0 ? 'Off: all content is kept' : `Content is kept for ${retention.text} days`,
          ],
        ],
      ),
      // They cannot be read, so they are only named.
      ...table(damaged.label, ['Events'], damaged.value === 0 ? [] : [[damaged.firstEvents.join(', ')]]),
      ...(await the.eventTable(restores)),
      ...(await the.eventTable(corrections)),
    ],
  };
}

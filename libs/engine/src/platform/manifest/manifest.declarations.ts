import { command, query } from '../../core/bus/declare';
import { applyManifest } from './apply-manifest';
import { driftFrom } from './drift';

export const ApplyCommand = command('apply', {
  roles: ['OPERATOR'],
  // As far as each of its steps is, which the kernel judges.
  isAlone: true,
  run: applyManifest,
});

export const DriftQuery = query('drift', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: { keepsFilter: false },
  run: driftFrom,
});

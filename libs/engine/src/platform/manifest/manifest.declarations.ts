import { command, query } from '../../core/bus/declare';
import { applyManifest } from './apply-manifest';
import { driftFrom } from './drift';

export const ApplyCommand = command('apply', {
  roles: ['OPERATOR'],
  run: applyManifest,
});

export const DriftQuery = query('drift', {
  roles: ['OPERATOR', 'AUDITOR'],
  run: driftFrom,
});

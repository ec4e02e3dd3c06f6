import { command } from '../../core/bus/declare';
import { applyManifest } from './apply-manifest';

export const ApplyCommand = command('apply', {
  roles: ['OPERATOR'],
  run: applyManifest,
});

import type { InclusionProof, Retention } from '@docket/contract';
import { hashLeaf } from '@docket/proof';
import { command, query, rolesFor } from '../../core/bus/declare';
import { Jobs } from '../../core/jobs/jobs';
import { withoutNulls } from '../../core/reading/inputs';
import { Workspaces } from '../../core/workspaces/workspaces';
import { recordAndRead } from '../../core/writing/record-input';
import { erase, startErasure, withoutContent } from './erase';
import { applyRetention, retentionView, startRetention } from './retention';

export const InclusionProofQuery = query('inclusionProof', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  async run(caller, { position }): Promise<InclusionProof> {
    const evidence = await caller.workspace.ledger.evidence();
    const { leaf, proof } = await evidence.prove(position);
    return {
      position,
      leaf,
      leafHash: hashLeaf(leaf).toString('hex'),
      proof: proof.map((hash) => hash.toString('base64')),
      checkpoint: evidence.checkpoint,
    };
  },
});

export const LastErasureQuery = query('lastErasure', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR', 'OBSERVER'],
  reads: 'no content',
  run(caller): Promise<number | undefined> {
    return caller.workspace.ledger.read((state) => state.lastErasure);
  },
});

export const RetentionQuery = query('retention', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  run(caller): Promise<Retention | null> {
    return caller.workspace.ledger.read(retentionView);
  },
});

export const EraseCommand = command('erase', {
  roles: rolesFor('ContentErased'),
  receipt: (args) => (args.dryRun ? undefined : { args, withoutContent }),
  inject: [Workspaces],
  run: erase,
});

export const StartErasureCommand = command('startErasure', {
  roles: rolesFor('ContentErased'),
  inject: [Workspaces, Jobs],
  run: startErasure,
});

export const SetRetentionCommand = command('setRetention', {
  records: 'RetentionSet',
  run(caller, args): Promise<Retention | null> {
    const { reason, expectedVersion, ...data } = withoutNulls(args);
    return recordAndRead(
      caller,
      { type: 'RetentionSet', data, content: { reason } },
      retentionView,
      expectedVersion,
    );
  },
});

export const ApplyRetentionCommand = command('applyRetention', {
  roles: rolesFor('ContentErased'),
  receipt: ({ dryRun }) => (dryRun ? undefined : { args: {} }),
  run: applyRetention,
});

export const StartRetentionCommand = command('startRetention', {
  roles: rolesFor('ContentErased'),
  inject: [Jobs],
  run: startRetention,
});

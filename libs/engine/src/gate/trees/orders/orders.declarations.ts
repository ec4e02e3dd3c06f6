import type { Repair, Revert } from '@docket/contract';
import { command, rolesFor } from '../../../core/bus/declare';
import { giveOrder, receiptFor } from './give-order';
import { repairPlanner } from './repair';
import { revertPatches, revertPlanner } from './revert';

export const RevertPatchesCommand = command('revertPatches', {
  roles: rolesFor('PatchesReverted'),
  receipt: receiptFor<Revert>,
  plan: revertPlanner,
  run: revertPatches,
});

export const RepairTreeCommand = command('repairTree', {
  roles: rolesFor('TreeRepaired'),
  receipt: (args) => receiptFor<Repair>(args),
  plan: repairPlanner,
  run: (caller, args): Promise<Repair> => giveOrder(caller, 'repairTree', args, repairPlanner(caller, args)),
});

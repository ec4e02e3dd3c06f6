import type { Repair, Revert } from '@docket/contract';
import { command, rolesFor } from '../../../core/bus/declare';
import { expecting, giveOrder, receiptFor } from './give-order';
import { repairPlanner } from './repair';
import { revertPatches, revertPlanner } from './revert';

export const RevertPatchesCommand = command('revertPatches', {
  roles: rolesFor('PatchesReverted'),
  receipt: receiptFor<Revert>,
  plan: async (caller, args) => expecting(await revertPlanner(caller, args), args),
  run: revertPatches,
});

export const RepairTreeCommand = command('repairTree', {
  roles: rolesFor('TreeRepaired'),
  receipt: (args) => receiptFor<Repair>(args),
  plan: (caller, args) => expecting(repairPlanner(caller, args), args),
  run: (caller, args): Promise<Repair> => giveOrder(caller, 'repairTree', args, repairPlanner(caller, args)),
});

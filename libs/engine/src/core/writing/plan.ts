import type { TreeChange } from '@docket/contract';
import type { InputType, Payload } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { Steps } from '@docket/ledger';

/** What a command would record. It must stay the same for as long as the places that it touches do. */
export interface Plan {
  steps: Payload<InputType>[];
  /** What else a person should know before agreeing, in sentences. */
  notes?: string[];
  /** What it would do to a tree: the first places, and how many there are. */
  difference?: { changes: TreeChange[]; changeCount: number };
  /** A digest of all that it rests on, where the difference may not show all. */
  digest?: string;
}

/** Changes nothing, and throws a `Refusal` where the command would. */
export type Planner = (state: WorkspaceState, time: string) => Steps<Plan>;

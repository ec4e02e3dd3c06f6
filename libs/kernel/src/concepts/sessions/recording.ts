// What the policy asks a harness to send. Nothing more of a result is stored.
import { policyOf, type PolicyDocument } from '../../gate/policy';
import type { GrantBook } from '../../model/grant-book';
import type { WorkspaceState } from '../../model/state';

export const READS_MESSAGES = /\buserSaid\s*\(/;

const askedByGrants = new WeakMap<GrantBook, { changes: number; isAsked: boolean }>();
const askedByPolicy = new WeakMap<object, boolean>();

export function recordsResultOf(state: WorkspaceState, tool: string): boolean {
  const { rememberIndex, resultIndex } = policyOf(state);
  return [rememberIndex, resultIndex].some((index) => index.size > 0 && index.forTool(tool).length > 0);
}

export function recordsMessages({ grants, policy }: WorkspaceState): boolean {
  if (policy && !askedByPolicy.has(policy)) {
    const isRecorded = (policy.document as PolicyDocument).record?.messages === true;
    askedByPolicy.set(policy, isRecorded || READS_MESSAGES.test(JSON.stringify(policy.document)));
  }
  if (askedByGrants.get(grants)?.changes !== grants.changes) {
    const isAsked = grants.all().some(({ when }) => when !== undefined && READS_MESSAGES.test(when));
    askedByGrants.set(grants, { changes: grants.changes, isAsked });
  }
  return (policy && askedByPolicy.get(policy)) === true || askedByGrants.get(grants)?.isAsked === true;
}

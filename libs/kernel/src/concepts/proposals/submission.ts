import { fits, id, Refusal, shortText, type Payload } from '@docket/events';
import { findUnsafeNumber, formatPointer, jsonDepth, type Json } from '@docket/json';
import { refuseDeeperThan } from '../../model/limits';
import { checkName } from '../sessions/inputs';

export interface ProposalRequest {
  requestId?: string;
  tree?: string;
  patch?: unknown;
  baseVersion?: number;
  tool?: string;
  args?: unknown;
  justification?: string;
  reference?: string;
  session?: string;
  onBehalfOf?: string;
  context?: unknown;
}

/** A patch's list and its operation are two levels that never reach the tree. */
const PATCH_NESTING = 2;

/** The input that records a request, however malformed. Only one that is past a limit, or names no valid session or person, is refused. */
export function submission(
  agent: string,
  request: ProposalRequest,
  attempt: number | undefined,
  limits: { patchOperations: number; jsonDepth: number },
): Payload<'ProposalSubmitted'> {
  const { requestId, tree, patch, baseVersion, tool, args, justification, reference } = request;
  const { session, onBehalfOf, context } = request;
  checkName('session', session);
  checkName('onBehalfOf', onBehalfOf);
  if (Array.isArray(patch) && patch.length > limits.patchOperations) {
    const problem = `The patch has ${patch.length} operations; the limit is ${limits.patchOperations}.`;
    throw new Refusal('TOO_LARGE', problem);
  }
  refuseDeeperThan(limits.jsonDepth, jsonDepth(patch) - PATCH_NESTING, 'A value in the patch');
  refuseDeeperThan(limits.jsonDepth, jsonDepth(args), 'The arguments');
  refuseDeeperThan(limits.jsonDepth, jsonDepth(context), 'The context');

  const isTreeName = tree === undefined || fits(id, tree);
  const isToolName = tool === undefined || fits(shortText, tool);
  const unsafe = findUnsafeNumber({ patch, args, context });
  return {
    type: 'ProposalSubmitted',
    data: {
      agent,
      tree: isTreeName ? tree : undefined,
      tool: isToolName ? tool : undefined,
      baseVersion,
      attempt,
    },
    content: {
      patch: patch as Json | undefined,
      args: args as Json | undefined,
      tree: isTreeName ? undefined : tree,
      tool: isToolName ? undefined : tool,
      unsafeNumber: unsafe && { at: formatPointer(unsafe.path).slice(1), text: unsafe.text },
      requestId,
      justification,
      reference,
      session,
      onBehalfOf,
      context: context as Json | undefined,
    },
  };
}

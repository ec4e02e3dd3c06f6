import type { LedgerEvent } from '@docket/events';
import { isJsonObject, MalformedPatchError, parsePatch, type JsonObject, type Operation } from '@docket/json';
import { describeUnsafeNumber } from '../model/limits';
import { Denial } from './denial';

export interface PatchAction {
  kind: 'patch';
  tree: string;
  operations: Operation[];
  baseVersion?: number;
  /** For one that waited: where something that it touches was changed meanwhile. */
  changedAt?: number;
  /** The kinds that were found in the proposal. */
  secrets?: string[];
}

export interface CallAction {
  kind: 'call';
  tool: string;
  args: JsonObject;
  secrets?: string[];
}

const OBSCURED =
  'A rule objects to something in this call that was redacted as a secret, so it is denied. Send it without the secret.';

export function isToolCall({ data }: LedgerEvent<'ProposalSubmitted'>): boolean {
  return data.tool !== undefined && data.tree === undefined;
}

/** What a proposal asks for. Throws a MALFORMED denial if that is unclear. */
export function readAction({ data, content }: LedgerEvent<'ProposalSubmitted'>): PatchAction | CallAction {
  const { tree, tool, baseVersion, secrets } = data;
  const { patch, args = {}, unsafeNumber } = content;
  if (content.tree !== undefined) throw malformed("That cannot be a tree's name.");
  if (content.tool !== undefined) {
    throw malformed("A tool's name has 1 to 256 characters, none of them a control character.");
  }
  if (unsafeNumber) throw malformed(describeUnsafeNumber(unsafeNumber.text, unsafeNumber.at));

  if (tool !== undefined && tree === undefined && patch === undefined && baseVersion === undefined) {
    if (!isJsonObject(args)) throw malformed("A tool's arguments must be a JSON object.");
    if (data.obscured) throw new Denial('ERROR', OBSCURED);
    return { kind: 'call', tool, args, secrets };
  }
  if (tree === undefined || tool !== undefined || content.args !== undefined) {
    throw malformed('A proposal has either "tree" and "patch", or "tool" and "args".');
  }
  try {
    return { kind: 'patch', tree, operations: parsePatch(patch), baseVersion, secrets };
  } catch (error) {
    throw error instanceof MalformedPatchError ? malformed(error.message) : error;
  }
}

function malformed(explanation: string): Denial {
  return new Denial('MALFORMED', explanation);
}

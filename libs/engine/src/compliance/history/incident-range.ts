import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { IncidentRecord, noSuchIncident } from '../incidents/incident-view';
import { leafOf, readInPages } from '../incidents/leaves';
import { findSteps } from '../incidents/steps';

/** All that a what-if is fed of a proposal. A label or an outcome may come months later, and changes nothing. */
const DECIDING = [
  'ProposalDecided',
  'JudgmentGiven',
  'ProposalReviewed',
  'ProposalConfirmed',
  'ConfirmationDelegated',
  'DeadlinePassed',
];

export interface IncidentRange {
  from: number;
  to: number;
  proposals: Set<number>;
}

/** The proposals in an incident's scope, and the stretch of the ledger in which they were decided. */
export async function incidentRange({ workspace, size }: Caller, id: string): Promise<IncidentRange> {
  const position = toPosition(id);
  if (position === undefined) throw noSuchIncident(JSON.stringify(id));
  const incidentRecord = await IncidentRecord.load(workspace, position, size);
  const pace = workspace.pacer.begin();
  const proposals = new Set<number>();
  let to = 0;
  for await (const page of readInPages(
    workspace,
    (await findSteps(workspace, incidentRecord, size, pace)).inScope,
  )) {
    for (const { type, position: at } of page.map(leafOf)) {
      if (type === 'ProposalSubmitted') proposals.add(at);
      if (DECIDING.includes(type)) to = at + 1;
    }
    await pace();
  }
  const [first = to] = proposals;
  return { from: Math.min(first, to), to, proposals };
}

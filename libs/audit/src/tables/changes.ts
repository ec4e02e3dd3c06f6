import { isInput, SERVER_ACTOR, type Input, type LedgerEvent } from '@docket/events';
import {
  changeControlIn,
  emptyState,
  foldAccess,
  isAdministrative,
  type WorkspaceState,
} from '@docket/kernel';
import { isInside, spaced, type Row, type Table } from './table';

interface Request {
  command: string;
  author: string;
  approvals: LedgerEvent[];
  /** Once it is accepted: the people who counted, other than its author. */
  approvers?: string[];
}

/** What the server's own settings change. Its other inputs only follow the clock or a sign-in. */
const BY_SERVER: Partial<Record<string, string>> = {
  KeyRotated: 'RECOVERY',
  PolicySet: 'RECOVERY',
  PrincipalRegistered: 'SERVER',
  LimitsChanged: 'SERVER',
  RulesAdopted: 'SERVER',
};

/** In which nobody is an agent, so that all which could be a change is one. */
const NO_AGENTS = emptyState();

export const changes: Table = {
  file: 'tables/changes.csv',
  about:
    'Each change of rules, access or data by order: APPROVED, followed by each STEP of it; made ALONE; REJECTED or EXPIRED; or by whoever runs the server, as a RECOVERY or by its SERVER settings.',
  facts: [
    ...['event', 'time', 'how', 'type', 'author', 'request', 'approvers', 'approvalEvents', 'rejectedBy'],
    'peopleNeeded',
  ],
  words: ['authorName', 'approverNames', 'what', 'reason'],
  reads: (event) =>
    event.type.startsWith('Change') ||
    (isInput(event) && (event.data.change !== undefined || howAlone(NO_AGENTS, event) !== undefined)),
  begin(scope) {
    const state = emptyState();
    const requests = new Map<number, Request>();
    let peopleNeeded = 1;

    function ofRequest(how: string, request: number): Partial<Row> {
      const { command, author, approvers, approvals = [] } = requests.get(request) ?? {};
      const approvalEvents = spaced(approvals.map(({ position }) => position));
      const given = approvers ?? approvals.map(({ actor }) => actor);
      return { how, type: command, author, request, approvers: spaced(given), approvalEvents };
    }

    function follow(event: LedgerEvent): Partial<Row> | undefined {
      const { type, position, actor, data } = event;
      switch (type) {
        case 'ChangeRequested':
          return void requests.set(position, { command: data.command, author: actor, approvals: [] });
        case 'ChangeApproved':
          return void requests.get(data.request)?.approvals.push(event);
        case 'ChangeAccepted': {
          const request = requests.get(data.request);
          if (request) request.approvers = data.people.filter((person) => person !== data.author);
          return ofRequest('APPROVED', data.request);
        }
        case 'ChangeRejected':
          return { ...ofRequest('REJECTED', data.request), rejectedBy: actor };
        case 'ChangeExpired':
          return ofRequest('EXPIRED', data.request);
        default:
          return isInput(event) ? ofInput(event) : undefined;
      }
    }

    function ofInput(input: Input): Partial<Row> | undefined {
      const { type, actor, data } = input;
      if (data.change !== undefined) return { ...ofRequest('STEP', data.change), type };
      const how = howAlone(state, input);
      return how === undefined ? undefined : { how, type, author: actor };
    }

    return {
      add(event) {
        const { type, position, time, data } = event;
        const cells = follow(event);
        const rows =
          cells && isInside(scope, time) ? [{ ...cells, event: position, time, peopleNeeded }] : [];
        if (type === 'PrincipalRegistered') foldAccess(state, event);
        if (type === 'PolicySet') peopleNeeded = changeControlIn(data.document)?.people ?? 1;
        return rows;
      },
      finish: () => [],
    };
  },
};

function howAlone(state: WorkspaceState, input: Input): string | undefined {
  if (input.actor === SERVER_ACTOR) return BY_SERVER[input.type];
  // A leaf says whether there was content, which tells an ordered restart from an advised one.
  const content = 'contentHash' in input ? {} : undefined;
  return isAdministrative(state, { ...input, content } as Input) ? 'ALONE' : undefined;
}

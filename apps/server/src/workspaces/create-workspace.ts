import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { decodeEvent, parseOrRefuse, Refusal, refusingAt, requireEvent, workspaceName } from '@docket/events';
import type { Caller } from '../core/caller';
import { stateAfter } from '../core/first-result';
import { DEFAULT_WORKSPACE, FIRST_ADMIN, hashKey } from '../core/keys';
import { Retries } from '../core/retries';
import { readOnlyRefusal, Workspaces } from '../core/workspaces';
import { principalView } from '../principals/principal-view';
import type { Registration } from '../principals/principals.resolver';

/** The first admin is registered among these. */
const OPENING_EVENTS = 3;

export class CreateWorkspace extends Command<Registration> {
  constructor(
    readonly caller: Caller,
    readonly name: string,
  ) {
    super();
  }
}

@CommandHandler(CreateWorkspace)
export class CreateWorkspaceHandler implements ICommandHandler<CreateWorkspace> {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly retries: Retries,
  ) {}

  async execute({ caller, name }: CreateWorkspace): Promise<Registration> {
    if (caller.workspace.name !== DEFAULT_WORKSPACE) {
      throw new Refusal(
        'FORBIDDEN',
        `Only an admin of the workspace ${DEFAULT_WORKSPACE} may create another.`,
      );
    }
    // The caller's rights come from a ledger that cannot be trusted.
    const readOnly = readOnlyRefusal(caller.workspace);
    if (readOnly) throw readOnly;
    refusingAt('name', () => parseOrRefuse(workspaceName, name));

    const key = this.retries.issueKey(caller, name, FIRST_ADMIN);
    const workspace = await this.workspaces.create(name, key, caller.principal.id);
    const { history, size } = workspace.ledger;
    const opening = (await history.page(0, Math.min(size, OPENING_EVENTS))).map(decodeEvent);
    const state = await stateAfter(workspace, requireEvent(opening, 'PrincipalRegistered'));
    // The key fits only if this request, or an earlier try of it, made the workspace.
    if (!state.principalIdByKeyHash.has(hashKey(state.keySalt, key)))
      throw new Refusal('CONFLICT', `The workspace ${name} already exists.`);
    return { principal: principalView(state, FIRST_ADMIN), key };
  }
}

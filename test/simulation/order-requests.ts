// What agents and operators ask for around the tree `board`, with change control or without.
import assert from 'node:assert/strict';
import type { Dice } from '@test/seeds';
import type { Auditor } from './auditor';
import type { Commands, Request } from './commands';
import { BAD, LEAVES, NAMES_ON_BOARD } from './model/board';
import { OPERATORS } from './model/change-control';
import { AGENTS, type Model } from './model/model';

const TREE = { tree: 'board' };
const EVENTS: Record<string, string> = {
  freezeTree: 'TreeFrozen',
  thawTree: 'TreeThawed',
  moveNode: 'NodeMoved',
  repairTree: 'TreeRepaired',
  revertPatches: 'PatchesReverted',
};

type Order = [command: string, args: Record<string, unknown>];

export class OrderRequests {
  private readonly model: Model;

  constructor(
    private readonly dice: Dice,
    private readonly auditor: Auditor,
  ) {
    this.model = auditor.model;
  }

  draw(commands: Commands): Request {
    const { dice, model } = this;
    const patch = dice.pick(model.pending().filter(({ isOnBoard }) => isOnBoard));
    const change = dice.pick([...model.control.waiting.keys()].slice(-3));
    if (change && dice.chance(0.4)) return this.answer(commands, change);
    if (patch && dice.chance(0.25))
      return commands.step(
        'reviewer',
        patch.id,
        'ProposalReviewed',
        { approve: true },
        { reason: commands.id },
      );
    if (dice.chance(0.5)) {
      const request = { ...TREE, requestId: commands.id, patch: this.patch(commands.id) };
      return commands.command('propose', dice.pick(AGENTS), { request });
    }
    const [command, args] = this.order(commands.id);
    const isSafeguard = ['freezeTree', 'suspend'].includes(command) || (args.input as any)?.effect === 'DENY';
    const isRequested = !isSafeguard && dice.chance(model.control.people ? 0.8 : 0.15);
    const reason = args.reason ?? commands.id;
    if (isRequested) return this.request(commands, command, { ...args, reason });
    const request = commands.command(command, dice.pick(OPERATORS), { ...args, reason });
    return {
      ...request,
      check: ({ position }) => {
        if (EVENTS[command] && position !== undefined)
          this.auditor.checkRecorded(position, EVENTS[command], { reason });
      },
      checkRefusal: (refusal, ...rest) => {
        request.checkRefusal?.(refusal, ...rest);
        const needsOthers = refusal.message.includes('requestChange');
        assert(!(needsOthers && isSafeguard), 'a safeguard waits for a colleague');
        if (needsOthers) this.auditor.count('refusals for acting alone');
        if (refusal.message.includes('was not moved')) this.auditor.count('moves that would change access');
      },
    };
  }

  private name(exists: boolean) {
    const { tree } = this.model.board;
    // Now and then one that makes no sense.
    return this.dice.pick(NAMES_ON_BOARD.filter((name) => name in tree === exists || this.dice.chance(0.1)));
  }

  private patch(id: string) {
    const path = `/${this.name(true)}/${this.dice.pick(LEAVES)}`;
    return [{ op: 'replace', path, value: this.dice.chance(0.15) ? `${BAD} ${id}` : id }];
  }

  private order(id: string): Order {
    const { dice, model } = this;
    const { board, policy } = model;
    const stopped = OPERATORS.find((each) => !model.isActive(each));
    if (board.frozenAt !== undefined && dice.chance(0.7)) return ['thawTree', TREE];
    if (stopped && dice.chance(0.4)) return ['resume', { principal: stopped }];
    const undone = [
      ...new Set([1, 2, 3].map(() => dice.pick(board.undoable.toSorted((a, b) => a - b).slice(-4)))),
    ];
    const move: Order = ['moveNode', { ...TREE, from: `/${this.name(true)}`, to: `/${this.name(false)}` }];
    const revert: Order = [
      'revertPatches',
      { ...TREE, proposals: undone.map(String), waive: ['sound'], reason: `${id} undoes ${undone.join()}` },
    ];
    const terms = {
      to: dice.pick([...AGENTS, 'group:agent']),
      effect: dice.pick(['ALLOW', 'DENY']),
      access: ['REPLACE'],
      resource: `tree:board/${this.name(dice.chance(0.6))}${dice.pick(['', '/x', '/x'])}`,
    };
    return dice.pick<Order>([
      ...[move, move, move, move, ...(board.undoable.length > 0 ? [revert, revert, revert, revert] : [])],
      ['repairTree', { ...TREE, patch: this.patch(id), waive: dice.pick([[], ['sound']]) }],
      ['freezeTree', TREE],
      ['grant', { input: { ...terms, reason: id } }],
      ['endGrant', { id: String(dice.pick(board.grants.slice(2))?.id) }],
      ['suspend', { principal: dice.pick(['opal', 'otto']) }],
      ['setPolicy', { document: { ...policy, changeControl: { people: dice.pick([2, 3]) } } }],
    ]);
  }

  private request({ command }: Commands, name: string, args: any): Request {
    const fields = { command: name, arguments: args, reason: args.reason };
    return {
      ...command('requestChange', this.dice.pick(OPERATORS), fields),
      check: ({ position }) => this.auditor.checkRecorded(position, 'ChangeRequested', { command: name }),
    };
  }

  private answer({ id, command }: Commands, request: number): Request {
    const [actor, approves] = [this.dice.pick(OPERATORS), this.dice.chance(0.85)];
    const verdict = command(approves ? 'approveChange' : 'rejectChange', actor, {
      id: String(request),
      reason: id,
    });
    return {
      ...verdict,
      check: ({ approvals, rejection, status }) => {
        const { position } = approves ? approvals.at(-1) : rejection;
        this.auditor.checkRecorded(position, approves ? 'ChangeApproved' : 'ChangeRejected', {
          request,
          reason: id,
        });
        const isApplied = this.auditor.events[position + 1]?.type === 'ChangeAccepted';
        assert.equal(status === 'APPLIED', isApplied, 'an approval is answered with another status');
      },
      checkRefusal: (refusal, ...rest) => {
        verdict.checkRefusal?.(refusal, ...rest);
        if (refusal.message.includes('is stale')) this.auditor.count('stale changes');
      },
    };
  }
}

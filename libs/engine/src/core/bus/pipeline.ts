import { Injectable } from '@nestjs/common';
import { Refusal } from '@docket/events';
import { refuseUnderChangeControl } from '@docket/kernel';
import { writtenBytes } from '../admission/written-bytes';
import { Authenticator, checkPermission } from '../sign-in/authenticator';
import { KeyUses } from '../sign-in/key-uses';
import type { Caller } from '../workspaces/caller';
import { withReceipt } from '../writing/receipts';
import { Admission } from './admission';
import type { Declaration, Message } from './declare';
import { ReadAudit } from './read-audit';
import type { Sender } from './sender';

const MAX_IDEMPOTENCY_KEY_LENGTH = 256;

/** The steps that every command and query goes through, whichever adapter put it on the bus. */
@Injectable()
export class Pipeline {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly admission: Admission,
    private readonly uses: KeyUses,
    private readonly audit: ReadAudit,
  ) {}

  async handle(declaration: Declaration, { sender, input }: Message, services: unknown[]): Promise<unknown> {
    const { permission } = declaration;
    // Counted before any check, so that a refused command does not shift the retry ids of those after it.
    const ordinal = permission.isMutation ? sender.commands++ : undefined;
    const known = this.knownCaller(declaration, sender) ?? (await this.authenticate(sender));
    this.uses.note(known);
    checkPermission(known.principal, permission);
    const retryId = ordinal === undefined ? undefined : retryIdOf(sender, ordinal);
    const bytes = countInput(sender, input, known);
    const { whenGone, memory } = sender;
    const { isUrgent, release } = this.admission.admit(declaration, known, input, bytes, memory?.overShare);
    // A spread that gains fields gets a new hidden class each time, on Node 20.
    const caller = (sender.caller = Object.assign({}, known, { retryId, isUrgent, whenGone, memory }));
    try {
      const run = (): unknown => {
        if (needsApprovalAsAWhole(declaration, input))
          refuseUnderChangeControl(caller.workspace.ledger.unsettledState);
        return declaration.run(caller, input, ...services);
      };
      const receipt = declaration.receipt?.(input);
      const result = await (receipt
        ? withReceipt(caller, { ...receipt, mutation: declaration.name }, run)
        : run());
      const passed = this.audit.pass(declaration, caller, input, result);
      return passed === result ? result : await passed;
    } catch (error) {
      throw error instanceof Refusal && error.request ? sayingWhatToAskFor(error, declaration, input) : error;
    } finally {
      release();
    }
  }

  private knownCaller({ permission, trustsKnownKey }: Declaration, sender: Sender): Caller | undefined {
    // An earlier command of the request may have changed who the caller is.
    if (permission.isMutation) sender.authenticated = undefined;
    return trustsKnownKey ? this.authenticator.presume(sender.key, permission, sender.presumed) : undefined;
  }

  private authenticate(sender: Sender): Promise<Caller> {
    return (sender.authenticated ??= this.authenticator.authenticate(sender.key));
  }
}

/** The kernel judges the others by the inputs that they record. */
function needsApprovalAsAWhole(declaration: Declaration, input: unknown): boolean {
  const { kind, records, isAlone } = declaration;
  if (kind !== 'command' || records || isAlone || 'plan' in declaration) return false;
  return !(input as { dryRun?: boolean }).dryRun;
}

/** A manifest can run to megabytes, and its sender has it at hand. */
function sayingWhatToAskFor({ code, message }: Refusal, { name }: Declaration, input: unknown): Refusal {
  return new Refusal(code, message, {
    request: { command: name, arguments: name === 'apply' ? undefined : input },
  });
}

function retryIdOf({ idempotencyKey }: Sender, ordinal: number): string | undefined {
  if (idempotencyKey === undefined) return undefined;
  if (idempotencyKey === '' || idempotencyKey.length > MAX_IDEMPOTENCY_KEY_LENGTH) {
    throw new Refusal('BAD_INPUT', `An Idempotency-Key has 1 to ${MAX_IDEMPOTENCY_KEY_LENGTH} characters.`);
  }
  return `${ordinal}:${idempotencyKey}`;
}

/** A small request can name one value many times, so the limit on its size holds for what it stands for. */
function countInput(sender: Sender, input: unknown, { workspace }: Caller): number {
  const { requestBytes } = workspace.limits;
  const bytes = writtenBytes(input, requestBytes - sender.inputBytes);
  if ((sender.inputBytes += bytes) <= requestBytes) return bytes;
  throw new Refusal(
    'TOO_LARGE',
    `With each value counted as often as it is used, the request is over the limit of ${requestBytes} bytes.`,
  );
}

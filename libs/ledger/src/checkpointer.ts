import { MerkleFrontier } from '@docket/proof';
import pLimit from 'p-limit';
import type { CheckpointVault } from './checkpoint-vault';
import type { Fold } from './fold';
import type { Signer } from './signer';
import type { LedgerReader, WorkspaceStore } from './store';

export interface SignedCheckpoint {
  size: number;
  note: string;
  verifierKey: string;
}

/** How far a ledger reached at one moment. */
export interface Extent {
  origin: string;
  verifierKey: string;
  tree: MerkleFrontier;
}

export function extentOf({ state: { origin, verifierKey }, tree }: Fold): Extent {
  return { origin, verifierKey, tree: new MerkleFrontier(tree.size, [...tree.subtrees]) };
}

/** Signs what is known to be committed, and keeps the note outside the database and inside. */
export class Checkpointer {
  private committed: Extent | undefined;
  private signed: SignedCheckpoint | undefined;
  private kept: SignedCheckpoint | undefined;
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly workspace: string,
    private readonly store: WorkspaceStore,
    private readonly vault: CheckpointVault,
    private readonly signer: Signer,
  ) {}

  /** Whether something is committed that no kept note covers. */
  get isBehind(): boolean {
    return this.committed !== undefined && (this.signed === undefined || this.signed !== this.kept);
  }

  /** Call only with what is committed and contradicts nothing. */
  advance(extent: Extent): void {
    const { origin, tree } = extent;
    if (tree.size === 0 || (tree.size === this.committed?.tree.size && origin === this.committed.origin))
      return;
    this.committed = extent;
    this.signed = undefined;
  }

  /** Resolves once the note is on disk, so that no note is handed out that a restart could forget. */
  publish(): Promise<SignedCheckpoint | undefined> {
    return this.oneAtATime(async () => {
      const signed = this.sign();
      if (signed && signed !== this.kept) {
        await this.vault.write(this.workspace, signed.note);
        await this.store.saveCheckpoint(signed.size, signed.note);
        this.kept = signed;
      }
      return signed;
    });
  }

  /** For when the database has lost events: the note must outlast a restart, and must stay out of it. */
  async keepOutside(): Promise<void> {
    await this.oneAtATime(() => undefined);
    const signed = this.sign();
    if (signed && signed !== this.kept) await this.vault.write(this.workspace, signed.note);
  }

  /** What the ledger must agree with. `outside` covers all that this server has acknowledged. */
  async anchors(reader: LedgerReader): Promise<{ outside?: string; inside?: string }> {
    return {
      outside: this.sign()?.note ?? (await this.vault.read(this.workspace)),
      inside: await reader.latestCheckpoint(),
    };
  }

  private sign(): SignedCheckpoint | undefined {
    if (!this.committed) return undefined;
    const { origin, verifierKey, tree } = this.committed;
    this.signed ??= {
      size: tree.size,
      verifierKey,
      note: this.signer.sign({ origin, size: tree.size, root: tree.root() }),
    };
    return this.signed;
  }
}

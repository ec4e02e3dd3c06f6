import { labelIn, type DataOf, type LedgerEvent } from '@docket/events';
import { canonicalJson } from '@docket/json';
import type { WorkspaceState } from '../model/state';

type History = DataOf<'ProposalLabelled'>['history'];
type Basics = Pick<History, 'agent' | 'drill' | 'approved'>;

/** Holds what a label says of its proposal's past against the events, as `CallAudit` does for a claim. */
export class LabelAudit {
  private readonly from: number;
  /** By position after `from`. Any proposal may be labelled one day, so equal entries share one object. */
  private readonly basics: (Basics | undefined)[] = [];
  private readonly shared = new Map<string, Basics>();
  private readonly labels = new Map<number, Pick<History, 'earlier' | 'counted'>>();

  constructor(private readonly state: WorkspaceState) {
    this.from = state.size;
  }

  /** Call with each event before it is folded. Gives false if what it says of the past is untrue. */
  accepts(event: LedgerEvent): boolean {
    const isTrue = event.type !== 'ProposalLabelled' || this.agrees(event.data);
    this.basics.push(undefined);
    if (event.type === 'ProposalSubmitted') this.noteBasics(event, false);
    if (event.type === 'ProposalDecided' && event.data.status === 'APPROVED') {
      const submitted = this.state.undecided.get(event.data.proposal);
      if (submitted && submitted.position >= this.from) this.noteBasics(submitted, true);
    }
    const label = labelIn(event);
    if (label) this.labelsOf(label.proposal).earlier = label.truth;
    if (event.type === 'LabelCounted') {
      const { proposal, tier, truth } = event.data;
      this.labelsOf(proposal).counted.push({ tier, truth });
    }
    return isTrue;
  }

  private agrees({ proposal, history }: DataOf<'ProposalLabelled'>): boolean {
    if (proposal < this.from) return true;
    const known = { ...this.basics[proposal - this.from], ...this.labelsOf(proposal) };
    return canonicalJson(known) === canonicalJson(history);
  }

  private noteBasics({ position, data }: LedgerEvent<'ProposalSubmitted'>, approved: boolean): void {
    const drill = data.drill !== undefined;
    const key = `${data.agent} ${drill} ${approved}`;
    if (!this.shared.has(key)) this.shared.set(key, { agent: data.agent, drill, approved });
    this.basics[position - this.from] = this.shared.get(key);
  }

  private labelsOf(proposal: number): Pick<History, 'earlier' | 'counted'> {
    const labels = this.labels.get(proposal) ?? { counted: [] };
    this.labels.set(proposal, labels);
    return labels;
  }
}

import { DEFAULT_GATE_LIMITS, eventsFor, grantsOfPack, ScratchWorkspace, submission } from '../src';
import { finish, TODAY } from './scratch';

export const PROJECT = { cwd: '/srv/app', root: '/srv/app', home: '/home/me', keyFile: '/keys/coder.key' };
const USE = { use: 'coding-agent', to: 'coder' };

/** An agent under the coding-agent pack. Its calls are decided, and not recorded. */
export class PackedAgent {
  private readonly workspace = new ScratchWorkspace(TODAY, DEFAULT_GATE_LIMITS);
  private readonly rules: Map<string, string>;

  constructor() {
    finish(this.workspace.apply({ principals: [{ id: 'coder', roles: ['AGENT'] }], packs: [USE] }));
    const names = grantsOfPack(USE).map(({ reason }) => reason.split(' ')[1]!);
    this.rules = new Map(
      this.workspace.state.grants.inForce(TODAY).map(({ id }, at) => [String(id), names[at]!]),
    );
  }

  decide(tool: string, args: any, context: any = PROJECT) {
    const sent = submission('coder', { tool, args, context }, undefined, DEFAULT_GATE_LIMITS);
    const { data, content } = eventsFor(this.workspace.state, 'coder', TODAY, sent).at(-1) as any;
    const rules: string[] = (content?.reasons ?? []).map(({ rule }: any) =>
      this.rules.get(rule ?? data.rule),
    );
    return { code: data.code, told: content?.explanation, rules };
  }

  /** The names of the rules that object. */
  stoppedBy(tool: string, args: any, context: any = PROJECT): string[] {
    const { code, rules } = this.decide(tool, args, context);
    return code === undefined ? [] : code === 'FORBIDDEN' && rules.length > 0 ? rules : [code];
  }
}

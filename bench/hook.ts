import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { ADMIN_KEY, DOCKET, spawnServer } from '../test/support/process';
import { post, quantile } from './load';

const WARM_UP_ROUNDS = 5;

const SET_UP = `mutation {
  register(input: { id: "claude", roles: [AGENT] }) { key }
  grant(input: { to: "claude", access: [CALL], resource: "tool:Bash", reason: "benchmark" }) { id }
}`;

export interface HookTimes {
  emptyNodeMs: number;
  preToolUseMs: number;
  postToolUseMs: number;
}

/** The medians of whole processes, taken in turns, against a server on SQLite. Each call is approved. */
export async function measureHook(folder: string, rounds: number): Promise<HookTimes> {
  const server = await spawnServer(folder);
  try {
    const { register } = await post<{ register: { key: string } }>(
      { url: server.url, key: ADMIN_KEY },
      SET_UP,
    );
    // Nothing is inherited: a setting such as NODE_EXTRA_CA_CERTS slows every start, and would flatter the ratio.
    const env = { DOCKET_URL: server.url, DOCKET_KEY: register.key, HOME: folder };
    const timeMs = (args: string[], input: object): number => {
      const startedMs = performance.now();
      const { status, stderr } = spawnSync(process.execPath, args, { env, input: JSON.stringify(input) });
      if (status !== 0) throw new Error(stderr.toString());
      return performance.now() - startedMs;
    };
    const samples = Array.from({ length: WARM_UP_ROUNDS + rounds }, (): HookTimes => {
      const call = {
        session_id: 's',
        cwd: folder,
        tool_name: 'Bash',
        tool_input: { command: 'npm test' },
        tool_use_id: randomUUID(),
      };
      const hook = [DOCKET, 'hook', 'claude-code'];
      return {
        emptyNodeMs: timeMs(['-e', '0'], call),
        preToolUseMs: timeMs(hook, { ...call, hook_event_name: 'PreToolUse' }),
        postToolUseMs: timeMs(hook, { ...call, hook_event_name: 'PostToolUse' }),
      };
    }).slice(WARM_UP_ROUNDS);
    const median = (field: keyof HookTimes): number =>
      quantile(
        samples.map((sample) => sample[field]),
        0.5,
      );
    return {
      emptyNodeMs: median('emptyNodeMs'),
      preToolUseMs: median('preToolUseMs'),
      postToolUseMs: median('postToolUseMs'),
    };
  } finally {
    await server.stop();
  }
}

// The coding agents that the hook serves, and what their settings need so that a failure blocks a call.
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import type { Host, HostName, Input } from './host';

export { HOST_NAMES, type EventKind, type Host, type HostName } from './host';

export const HOSTS: Readonly<Record<HostName, Host>> = { 'claude-code': claudeCode, codex, gemini, copilot };

/** What a host's own timeout must add to the hook's, for it to start and to withdraw a pending call. */
export const TIMEOUT_MARGIN_SECONDS = 10;

/** The line for an event in a host's settings. It ends as the hook would even if Node is missing or is killed. */
export function hookCommand(host: Host, event: string, command: string): string {
  const kind = host.events[event];
  if (!host.blocksAt.some((each) => each === kind)) return `${command} || exit 1`;
  if (kind === 'ending') return command;
  if (!host.needsReason) return `${command} || exit 2`;
  // Through sh, since Codex runs hooks in the user's own shell, which may be fish.
  return `${command} || /bin/sh -c 'echo "Blocked by the Docket hook." >&2; exit 2'`;
}

/** A call of the host's shell tool, as the hook would get it. */
export function sampleCall(host: Host, call: Parameters<Host['sample']>[0]): Input {
  return host.sample(call);
}

/** Whether the host would hold back a call whose hook ended so. */
export function isBlocked(
  host: Host,
  { status, stderr }: { status: number | null; stdout: string; stderr: string },
): boolean {
  return status === 2 && (!host.needsReason || stderr.trim() !== '');
}

// The entries that `connect` writes into a host's settings.
import type { JsonObject } from '@docket/json';
import { hookCommand, HOSTS, TIMEOUT_MARGIN_SECONDS, type HostName } from '../hosts';
import type { Connection } from './connection';
import { LAYOUTS } from './layouts';
import type { Wanted } from './merge';

/** Codex allows no more at the end of a session, and warns at each start if it is asked for more. */
const CODEX_SESSION_END_SECONDS = 3;
/** What each host allows a hook that names no timeout. */
const HOST_DEFAULT_SECONDS: Record<HostName, number> = {
  'claude-code': 600,
  codex: 600,
  gemini: 60,
  copilot: 30,
};

/** With whole paths, since a host that is started from a desktop may have neither Node nor Docket on its PATH. */
export function hooksFor({
  host: name,
  program,
  url,
  keyFile,
  timeoutSeconds,
}: Pick<Connection, 'host' | 'program' | 'url' | 'keyFile' | 'timeoutSeconds'>): Wanted[] {
  const [host, layout] = [HOSTS[name], LAYOUTS[name]];
  const words = [
    ...program,
    'hook',
    name,
    '--url',
    url,
    '--key-file',
    keyFile,
    '--timeout',
    `${timeoutSeconds}`,
  ];
  const command = words.map(quote).join(' ');
  return Object.entries(host.events).map(([event, kind]) => {
    const isBrief = name === 'codex' && kind === 'session-end';
    const seconds = isBrief ? CODEX_SESSION_END_SECONDS : Math.ceil(timeoutSeconds) + TIMEOUT_MARGIN_SECONDS;
    return {
      event,
      matcher: layout.isGrouped && (kind === 'call' || kind === 'ending') ? '*' : undefined,
      handler: layout.handler(
        hookCommand(host, event, command),
        seconds * unitsPerSecond(name),
        kind === 'call',
      ),
    };
  });
}

/** The event that comes before each call. */
export function gateEvent(host: HostName): string | undefined {
  return Object.entries(HOSTS[host].events).find(([, kind]) => kind === 'call')?.[0];
}

export function hostTimeoutSeconds(host: HostName, { timeoutSec, timeout }: JsonObject): number {
  const given = timeoutSec ?? timeout;
  return typeof given === 'number' ? given / unitsPerSecond(host) : HOST_DEFAULT_SECONDS[host];
}

/** For sh, zsh and fish alike. A `$` is parted from what follows, since hosts put in variables even between quotes. */
export function quote(word: string): string {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  return `'${word.replace(/['\\]/g, "'\\$&'").replaceAll('$', () => "$''")}'`;
}

function unitsPerSecond(host: HostName): number {
  return HOSTS[host].timeoutUnit === 'milliseconds' ? 1000 : 1;
}

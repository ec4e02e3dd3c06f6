import { connectionsAt } from '../agents/connect/connection';
import { commandFor } from '../agents/connect/enrol';
import { examine } from '../agents/connect/examine';
import { describeFinding, fault, isFault, type Finding } from '../agents/connect/finding';
import { LAYOUTS, scopeAt, settingsPaths, type Scope } from '../agents/connect/layouts';
import { findHooks } from '../agents/connect/merge';
import { showPath } from '../agents/connect/places';
import { readSettings } from '../agents/connect/settings-file';
import { HOST_NAMES, HOSTS, type HostName } from '../agents/hosts';
import { EXIT } from '../failure';
import { count, report, type ReportFlags } from '../output';

interface Examined extends Scope {
  agent: string | null;
  findings: Finding[];
}

export async function doctor(only: HostName | undefined, flags: ReportFlags): Promise<void> {
  const connections: Examined[] = [];
  for (const host of only ? [only] : HOST_NAMES)
    connections.push(...(await examineHost(host, process.cwd())));
  const faults = connections.flatMap(({ findings }) => findings).filter(isFault).length;
  const isFine = connections.length > 0 && faults === 0;
  if (!isFine) process.exitCode = EXIT.checkFailed;
  report(flags, { ok: isFine, connections }, () => {
    if (connections.length === 0)
      return [`No hook of Docket's guards this folder. Run: docket connect ${only ?? HOST_NAMES.join('|')}`];
    return [
      ...connections.flatMap(({ host, root, findings }) => [
        `${HOSTS[host].title}, in ${root === null ? 'all your projects' : root}`,
        ...findings.flatMap(describeFinding),
        '',
      ]),
      isFine ? 'No faults.' : `${count(faults, 'fault')}.`,
    ];
  });
}

async function examineHost(host: HostName, folder: string): Promise<Examined[]> {
  const examined: Examined[] = [];
  for (const connection of await connectionsAt(host, folder)) {
    const { root, agent } = connection;
    examined.push({ host, root, agent, findings: await examine(connection, folder) });
  }
  for (const scope of [scopeAt(host, folder), { host, root: null }]) {
    const findings = examined.some(({ root }) => root === scope.root) ? [] : await findStrays(scope);
    if (findings.length > 0) examined.push({ ...scope, agent: null, findings });
  }
  return examined;
}

/** Hooks with no connection behind them. They are never run, since a cloned project could hold any command. */
async function findStrays(scope: Scope): Promise<Finding[]> {
  const findings = [];
  for (const path of settingsPaths(scope)) {
    const file = await readSettings(path, LAYOUTS[scope.host].dialect).catch(() => undefined);
    if (!file || findHooks(file.value).length === 0) continue;
    const message = `The hook in ${showPath(path)} was written by hand, by someone else or for another folder, so it cannot be checked.`;
    findings.push(fault('hook', message, `Run: ${commandFor('connect', scope)}`));
  }
  return findings;
}

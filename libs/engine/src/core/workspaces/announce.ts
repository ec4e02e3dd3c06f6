import { ruleChanges, RULES_VERSION, type RuleChange } from '@docket/kernel';
import type { WorkspaceLedger } from '@docket/ledger';
import type { Log } from '../config/log';

/** Logs, and gives, every changed rule just after an upgrade, and from then on those that are refused. */
export async function announceRuleChanges(
  workspace: string,
  ledger: WorkspaceLedger,
  log: Log,
  isJustUpgraded: boolean,
): Promise<RuleChange[]> {
  if (isJustUpgraded) log.write('info', "adopted the kernel's rules", { workspace, version: RULES_VERSION });
  const changed = (await ledger.read(ruleChanges)).filter(({ refused }) => refused || isJustUpgraded);
  for (const { kind, position, rule, refused, changes } of changed) {
    const message = refused
      ? 'a stored rule is now an ERROR where it applies'
      : "a stored rule's meaning has changed";
    // A card is content, which no log may hold.
    const change = kind === 'CARD' ? undefined : changes.join(' ');
    log.write(refused ? 'error' : 'warn', message, { workspace, position, rule, change });
  }
  return changed;
}

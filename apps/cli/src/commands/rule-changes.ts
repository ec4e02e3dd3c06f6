import type { RuleChange } from '@docket/client';
import { connect } from '../connect';
import { report, type ReportFlags } from '../output';
import { allPages, PAGE_INFO, type Page } from '../pages';

const QUERY = `query ($after: String) {
  ruleChanges(first: 500, after: $after) { nodes { kind position rule refused changes } ${PAGE_INFO} }
}`;

export async function listRuleChanges(flags: ReportFlags): Promise<void> {
  const connection = connect();
  const rules = await allPages(
    async (after) =>
      (await connection.request<{ ruleChanges: Page<RuleChange> }>(QUERY, { after })).ruleChanges,
  );
  report(flags, { rules }, () =>
    rules.length === 0
      ? ['No rule in force has changed its meaning in an upgrade.']
      : rules.flatMap((each) => [nameRuleChange(each), ...each.changes.map((change) => `    ${change}`)]),
  );
}

export function nameRuleChange({ rule, refused }: RuleChange): string {
  return `${refused ? 'ERROR where it applies' : 'Changed'}: ${rule}`;
}

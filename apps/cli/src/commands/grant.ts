import type { Grant } from '@docket/client';
import { access as accesses } from '@docket/events';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { describeGrant, GRANT } from '../histories/describe';
import { oneOf, readMoment } from '../histories/flags';
import { report, type ReportFlags } from '../output';
import { allPages, PAGE_INFO, type Page } from '../pages';
import { readDayOrTime } from '../times';

export interface ListFlags extends ReportFlags {
  to?: string;
  resource?: string;
  at?: string;
}

export interface EndFlags extends RequestFlags {
  reason: string;
}

export interface AddFlags extends EndFlags {
  to: string;
  access: string;
  resource: string;
  deny?: boolean;
  when?: string;
  message?: string;
  expires?: string;
}

const LIST = `query ($to: ID, $resource: String, $at: At, $after: String) {
  grants(to: $to, resource: $resource, at: $at, first: 200, after: $after) { nodes { ${GRANT} message } ${PAGE_INFO} }
}`;
const ADD = `mutation ($input: GrantInput!) { grant(input: $input) { ${GRANT} message } }`;
const END = `mutation ($id: ID!, $reason: String!) { grant: endGrant(id: $id, reason: $reason) { ${GRANT} message } }`;

export async function list(flags: ListFlags): Promise<void> {
  const variables = { to: flags.to, resource: flags.resource, at: readMoment('--at', flags.at, 'end') };
  const client = connect();
  const grants = await allPages(
    async (after) => (await client.request<{ grants: Page<Grant> }>(LIST, { ...variables, after })).grants,
  );
  report(flags, { grants }, () => (grants.length === 0 ? ['No grants.'] : grants.map(describeGrant)));
}

export async function add(flags: AddFlags): Promise<void> {
  const { to, resource, when, message, reason } = flags;
  const input = {
    ...{ to, resource, when, message, reason },
    effect: flags.deny ? 'DENY' : 'ALLOW',
    access: flags.access.split(',').map((each) => oneOf('--access', each.trim(), accesses.options)),
    expiresAt: readDayOrTime('--expires', flags.expires, 'end'),
  };
  if (flags.request) return requestCommand('grant', { input }, flags);
  const { grant } = await connect().request<{ grant: Grant }>(ADD, { input });
  report(flags, grant, () => [`Added ${describeGrant(grant)}.`]);
}

export async function end(id: string, flags: EndFlags): Promise<void> {
  if (flags.request) return requestCommand('endGrant', { id }, flags);
  const { grant } = await connect().request<{ grant: Grant }>(END, { id, reason: flags.reason });
  report(flags, grant, () => [`Ended ${describeGrant(grant)}.`]);
}

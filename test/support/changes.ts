import type { Api } from './api';

export const FIELDS = `id status command summary people approvalsNeeded stale cannotApprove newKeys texts notes
  changes { action summary } keys { principal key } approvals { by counts reason }`;
export const ALLOW = { to: 'bot', access: ['CALL'], resource: 'tool:pay' };

export async function controlled(admin: Api, changeControl: object = { people: 2 }) {
  const [ana, ben] = [await admin.register('ana', ['OPERATOR']), await admin.register('ben', ['OPERATOR'])];
  const bot = await admin.register('bot', ['AGENT'], ['workers']);
  await admin.createTree('board', { tasks: {} });
  const allow = await admin.grant({ ...ALLOW, resource: 'tool:read' });
  await admin.setPolicy({ changeControl });
  return { admin, ana, ben, bot, allow };
}

export const request = (api: Api, args: object, key?: string) =>
  api.ask(
    `mutation ($manifest: JSON, $prune: Boolean, $command: String, $arguments: JSON, $reason: String = "Needed") {
      requestChange(manifest: $manifest, prune: $prune, command: $command, arguments: $arguments, reason: $reason) { ${FIELDS} } }`,
    args,
    key,
  );
export const approve = (api: Api, { id }: { id: string }, reason = 'Fine') =>
  api.ask(`mutation ($reason: String!) { approveChange(id: "${id}", reason: $reason) { ${FIELDS} } }`, {
    reason,
  });
export const reject = (api: Api, { id }: { id: string }) =>
  api.ask(`mutation { rejectChange(id: "${id}", reason: "No") { ${FIELDS} } }`);
export const read = (api: Api, { id }: { id: string }, fields = FIELDS) =>
  api.ask(`{ changeRequest(id: "${id}") { ${fields} } }`);
export const replayed = (api: Api) => api.ask('{ replay { diverged divergedInputs unapprovedInputs } }');
export const CLEAN = { diverged: 0, divergedInputs: 0, unapprovedInputs: 0 };

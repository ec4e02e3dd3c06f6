import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentOf } from '@test/agents';
import { Api } from '@test/api';
import { runDocket } from '@test/process';
import { serve } from '@test/server';
import { scratchFolder } from '@test/stores';

const CODER = { principals: [{ id: 'coder', roles: ['AGENT'] }] };
const USE = { use: 'coding-agent', to: 'coder' };

test('a pack is tried, applied, loosened by two people, and replayed from evidence', async () => {
  const [{ admin, url }, folder] = [await serve('sqlite'), scratchFolder()];
  const docket = (...args: string[]) => runDocket(args, environmentOf(admin));
  const apply = (manifest: object, more = '') =>
    admin.ask(
      `mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "r" ${more}) { changes { action } keys { key } } }`,
      { manifest },
    );
  const file = join(folder, 'docket.yaml');

  writeFileSync(
    file,
    'principals: [{ id: coder, roles: [AGENT] }]\npacks:\n  - { use: coding-agnet, to: coder }\n',
  );
  expect((await docket('apply', file)).stderr).toMatch(/line 3.*Did you mean "coding-agent"/);

  const before = await admin.size();
  const tried = await apply({ ...CODER, packs: [USE] }, 'dryRun: true');
  expect([tried.changes.length > 10, await admin.size()]).toEqual([true, before]);
  const { keys } = await apply({
    principals: [...CODER.principals, { id: 'second', roles: ['ADMIN'] }],
    packs: [USE],
  });
  const [coder, second] = keys.map(({ key }: any) => new Api(url, key));
  const statusOf = async (command: string) =>
    (
      await coder.ask('mutation ($input: ProposalInput!) { propose(input: $input) { status } }', {
        input: { tool: 'Bash', args: { command } },
      })
    ).status;
  expect([await statusOf('sudo ls'), await statusOf('ls "'), await statusOf('npm test')]).toEqual([
    'DENIED',
    'DENIED',
    'APPROVED',
  ]);

  await admin.setPolicy({ changeControl: { people: 2 } });
  const looser = { packs: [{ ...USE, without: ['sudo'] }] };
  await expect(apply(looser, 'prune: true')).rejects.toThrow();
  expect(await statusOf('sudo ls')).toBe('DENIED');
  const { id } = await admin.ask(
    'mutation ($manifest: JSON) { requestChange(manifest: $manifest, prune: true, reason: "r") { id } }',
    { manifest: looser },
  );
  await second.ask(`mutation { approveChange(id: "${id}", reason: "r") { id } }`);
  expect([await statusOf('sudo ls'), await statusOf('sudo rm -r src')]).toEqual(['APPROVED', 'DENIED']);

  const evidence = JSON.parse(
    (await docket('export', '--out', join(folder, 'evidence.jsonl'), '--json')).stdout,
  );
  const verified = await docket('verify', evidence.file, '--key', evidence.verifierKey, '--replay', '--json');
  expect(JSON.parse(verified.stdout)).toMatchObject({ ok: true, replay: { matched: 6 } });
});

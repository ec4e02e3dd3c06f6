import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { encodeEvent } from '@docket/events';
import { hashKey, historyOf } from '@docket/kernel';
import { openStore, Signer } from '@docket/ledger';
import { SALT_BYTES } from '@docket/proof';
import { Api } from '@test/api';
import { githubToken, noise, showKinds } from '@test/fake-secrets';
import { ADMIN_KEY, runDocket } from '@test/process';
import { serve, SIGNING_KEY } from '@test/server';
import { describeEachStore, scratchFolder, Storage } from '@test/stores';
import { ALL } from '../../../libs/kernel/test/gate';
import { OldGate } from '../../../libs/kernel/test/version-1';
import { lookupKeysOf } from '../../../libs/ledger/src/lookups';

const signer = new Signer(SIGNING_KEY);
const KEYS: Record<string, string> = {
  admin: ADMIN_KEY,
  agent: `dk_default_${noise(43, 'agent')}`,
  operator: `dk_default_${noise(43, 'operator')}`,
};
const [GITHUB, IN_TREE] = [githubToken(), githubToken('tree')];
const REPEATED = ['Tulip', 4471].join('');
const CALL = {
  tool: 'bash',
  requestId: 'first',
  args: { command: `use ${GITHUB} ${KEYS.operator}`, password: 'open sesame', api_key: REPEATED },
};
const GONE = [GITHUB, KEYS.operator!, 'open sesame', REPEATED];

/** A ledger as 0.1.0 wrote it, with keys that open it. */
class OldLedger extends OldGate {
  override record(actor: string, type: string, data: any, content?: any) {
    const requestKey =
      content?.requestId &&
      signer
        .mac('request', JSON.stringify(['default', 'request', actor, content.requestId]))
        .toString('base64url', 0, 18);
    const identity = type === 'WorkspaceCreated' && signer.newIdentity('default');
    const key = data.keyHash && { keyHash: hashKey(this.state.keySalt, KEYS[data.principal]!) };
    return super.record(actor, type, { ...data, ...identity, ...key, requestKey }, content);
  }

  async writeTo(storage: Storage) {
    const store = await openStore(storage.database);
    const stored = this.events.map((event) => encodeEvent('default', event, () => randomBytes(SALT_BYTES)));
    const lookups = this.events.flatMap((event) =>
      lookupKeysOf(event).map((key) => ({ key, position: event.position })),
    );
    await store.workspace('default').write((writer) => writer.append(stored, lookups));
    await store.close();
  }
}

describeEachStore('erase --secrets', (kind) => {
  test('cleans a ledger that 0.1.0 wrote, flags its keys, and leaves it verifying and replaying', async () => {
    const old = new OldLedger().register('operator', ['OPERATOR']).allow('CALL', 'tool:*').allow(ALL, '');
    old.deny('CALL', 'tool:mail', 'args.body.contains("ghp_")');
    const { proposal } = old.propose(CALL);
    const followUp = () => ({ proposal, history: historyOf(proposal, old.events.slice(proposal)) });
    old.record('agent', 'CallClaimed', followUp());
    old.record(
      'agent',
      'OutcomeReported',
      { ...followUp(), outcome: 'FAILED' },
      { detail: `${REPEATED} is wrong` },
    );
    expect(old.call('mail', { body: GITHUB }).outcome).toBe('FORBIDDEN');
    old.call('bash', { command: 'ls' });
    old.patch(['add', '/keys', [IN_TREE, KEYS.agent]]);
    old.record(
      'admin',
      'IncidentOpened',
      { scope: { proposals: [], agents: ['agent'], trees: [], tools: [] } },
      { title: GITHUB },
    );
    const storage = await Storage.create(kind);
    await old.writeTo(storage);

    const { url, admin, stop } = await serve(storage);
    const docket = async (...args: string[]) => {
      const { status, stdout, stderr } = await runDocket([...args, '--json'], {
        DOCKET_URL: url,
        DOCKET_KEY: ADMIN_KEY,
      });
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
      for (const secret of [...GONE, IN_TREE]) expect(stdout).not.toContain(secret);
      return JSON.parse(showKinds(stdout));
    };
    const retry = () => new Api(url, KEYS.agent).propose(CALL, 'position');
    const exposed = async () => (await admin.ask('{ workspace { exposedKeys } }')).exposedKeys;
    expect(await retry()).toEqual({ position: proposal });

    const dryRun = await docket('erase', '--secrets', '--dry-run');
    expect(dryRun.places.map(({ path, excerpt }: any) => `${path} ${excerpt}`)).toEqual([
      '/content/args/command use <github> <docket>',
      '/content/args/password <password>',
      '/content/args/api_key <apikey>',
      '/content/detail <apikey> is wrong',
      '/content/args/body <github>',
      '/content/title <github>',
    ]);
    expect(dryRun.kept.map(({ keptAs }: any) => keptAs)).toEqual(['STATE', 'STATE']);
    expect([dryRun.warnings.length, await exposed()]).toEqual([2, []]);

    expect(await docket('erase', '--secrets', '--reason', `Remove ${GITHUB}`)).toMatchObject({ events: 4 });
    expect(await exposed()).toEqual(['agent', 'operator']);
    expect(await retry()).toEqual({ position: proposal });
    expect(await admin.treeValue('t')).toEqual({ keys: [IN_TREE, KEYS.agent] });
    expect(await admin.ask('mutation { erase(secrets: true, reason: "again") { events } }')).toEqual({
      events: 0,
    });

    const { file, verifierKey } = await docket('export', '--out', join(scratchFolder(), 'evidence.jsonl'));
    expect((await docket('verify', file, '--key', verifierKey, '--replay')).replay).toMatchObject({
      matched: 2,
      erased: 2,
      diverged: 0,
    });
    await stop();
    const files = readdirSync(storage.folder, { recursive: true, encoding: 'utf8' }).map((name) =>
      join(storage.folder, name),
    );
    for (const path of [file, ...files].filter((each) => statSync(each).isFile()))
      expect(GONE.filter((secret) => readFileSync(path).includes(secret))).toEqual([]);
  });
});

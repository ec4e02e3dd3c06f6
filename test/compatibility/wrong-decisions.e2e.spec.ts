// Version 0.1.0 wrote these ledgers, and approved every case in them, though each breaks a rule as its author meant it.
import { createPrivateKey, sign } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api } from '@test/api';
import { rootOf } from '@test/evidence';
import { runDocket } from '@test/process';
import { describeEachStore, scratchFolder } from '@test/stores';
import { MINUTE_MS, NO_DIVERGENCE, openCopy, verify } from './copies';
import { Release, signingKeyFrom } from './releases';

const stored = new Release('0.1.0/wrong-decisions');

function saved(text: string) {
  const file = join(scratchFolder(), 'evidence.jsonl');
  writeFileSync(file, text);
  return file;
}

/** The evidence with its last denial made an approval, and signed again with the server's own key. */
function forged(evidence: string, phrase: string, rulesVersion: number) {
  const [header, ...lines] = evidence
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const index = lines.findLastIndex(({ leaf }) => JSON.parse(leaf).data.status === 'DENIED');
  const leaf = JSON.parse(lines[index].leaf);
  const data = { proposal: leaf.data.proposal, status: 'APPROVED', rulesVersion };
  lines[index] = { leaf: JSON.stringify({ ...leaf, data, contentHash: undefined }) };

  const [origin, size, , , signed] = header.checkpoint.split('\n');
  const text = `${origin}\n${size}\n${rootOf(lines.map((line) => line.leaf)).toString('base64')}\n`;
  const keyId = Buffer.from(signed.split(' ')[2], 'base64').subarray(0, 4);
  const signature = Buffer.concat([
    keyId,
    sign(null, Buffer.from(text), createPrivateKey(signingKeyFrom(phrase))),
  ]);
  const checkpoint = `${text}\n— ${origin} ${signature.toString('base64')}\n`;
  return [{ ...header, checkpoint }, ...lines].map((line) => `${JSON.stringify(line)}\n`).join('');
}

describeEachStore('a ledger of wrong decisions', (kind) => {
  const { cases, verifierKey, adminKey, signingKeyPhrase } = stored.json(kind, 'recording.json');
  let server: Awaited<ReturnType<typeof openCopy>>;
  beforeAll(async () => (server = await openCopy(stored, kind, MINUTE_MS)));
  afterAll(() => server.stop());

  test('adopts the rules once, and names each stored rule whose meaning has changed', async () => {
    expect(await server.admin.all('events(where: { types: ["RulesAdopted"] },', 'data')).toEqual([
      { data: { version: 2 } },
    ]);
    const { stdout } = await runDocket(['rule-changes', '--json'], {
      DOCKET_URL: server.url,
      DOCKET_KEY: adminKey,
    });
    const { rules } = JSON.parse(stdout);
    const namesOf = (rule: string) =>
      cases.filter(({ name }: any) => new RegExp(`(to |of |/)${name}\\b(?!-)`).test(rule));
    expect(rules.map(({ rule, refused }: any) => [namesOf(rule)[0]?.name, refused]).sort()).toEqual(
      cases.map(({ name, refused }: any) => [name, refused]).sort(),
    );
    expect(server.workspaces[0]!.ruleChanges).toEqual(rules);
  });

  test.each<any>(cases)('$name stays approved, and is now $now', async ({ key, input, proposal, now }) => {
    const agent = new Api(server.url, key);
    expect(await agent.ask(`{ proposal(id: "${proposal}") { status } }`)).toEqual({ status: 'APPROVED' });
    if (input.tool) await expect(agent.claim(proposal)).rejects.toMatchObject({ code: 'FORBIDDEN' });
    expect(await agent.propose(input)).toMatchObject({ status: 'DENIED', code: now });
  });

  test('verifies and replays, unless a decision is forged, whatever version that names', async () => {
    const { text } = await server.admin.get('/evidence');
    expect(await verify(saved(text), verifierKey, '--replay')).toMatchObject({
      status: 0,
      replay: { ...NO_DIVERGENCE, erased: 0, ambiguousTimeZone: 1 },
    });
    for (const version of kind === 'sqlite' ? [0, 1, 999] : [2]) {
      const file = saved(forged(text, signingKeyPhrase, version));
      expect(await verify(file, verifierKey, '--replay')).toMatchObject({
        status: 1,
        replay: { diverged: 1 },
      });
    }
  });
});

// secretlint's rules are kept up by its project, but it is asynchronous and backtracks, so it cannot sit in the gate.
// It is the measure here instead: an upgrade that brings a new rule fails this test until that rule has a sample.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { githubToken, hexNoise, noise, privateKey } from '@test/fake-secrets';
import { describeWithShared, sharedPath } from '@test/shared';
import { scratchFolder } from '@test/scratch';
import { Redactor } from '../src/rules/secrets/redactor';

const redactor = () => new Redactor({ digest: (secret) => hexNoise(16, secret), literals: [] });
const letters = (length: number) =>
  noise(2 * length)
    .replace(/\d/g, '')
    .slice(0, length);
const inUrl = (scheme: string): Sample => [noise(14), `${scheme}://app:%@db.acme-corp.io/app`];

/** A secret, and the text in which `%` stands for it. */
type Sample = [secret: string, text?: string];

const SAMPLES: Record<string, Sample[]> = {
  '1password': [[`ops_${btoa(JSON.stringify({ secretKey: noise(120) }))}`]],
  anthropic: [[`sk-ant-api03-${noise(93)}AA`]],
  aws: [[noise(40), 'aws_secret_access_key = %']],
  basicauth: [inUrl('https')],
  'database-connection-string': ['postgres', 'mysql', 'mongodb+srv'].map(inUrl),
  databricks: [[`dapi${hexNoise(32)}`]],
  docker: [[`dckr_pat_${noise(27)}`]],
  figma: [[`figd_${noise(40)}`]],
  gcp: [[JSON.stringify(`${privateKey()}\n`).slice(1, -3), '{"private_key_id": "1", "private_key": "%\\n"}']],
  github: [[githubToken()], [`ghs_${noise(36)}`], [`github_pat_${noise(22)}_${noise(59)}`]],
  gitlab: [[`glpat-${noise(20)}`]],
  grafana: [[`glc_${noise(60)}`], [`glsa_${noise(32)}_${hexNoise(8)}`]],
  groq: [[`gsk_${noise(52)}`]],
  'hashicorp-vault': [[`hvs.${noise(95)}`], [`hvb.${noise(140)}`]],
  huggingface: [[`hf_${letters(34)}`]],
  linear: [[`lin_api_${noise(40)}`]],
  notion: [[`ntn_${'1'.repeat(11)}${noise(35)}`]],
  npm: [[`npm_${noise(36)}`]],
  openai: [
    [`sk-${noise(20)}${btoa('OpenAI')}${noise(20)}`],
    [`sk-proj-${noise(74)}${btoa('OpenAI')}${noise(74)}`],
  ],
  privatekey: [[privateKey()]],
  sendgrid: [[`SG.${noise(22)}.${noise(43)}`]],
  shopify: [[`shpat_${hexNoise(32)}`]],
  slack: [
    [`xoxb-${'12'.repeat(6)}-${noise(24)}`],
    [noise(24), 'https://hooks.slack.com/services/T012/B034/%'],
  ],
  vercel: [[`vcp_${noise(24)}`]],
};

const LINT = `
  import { text } from 'node:stream/consumers';
  import { lintSource } from '@secretlint/core';
  import { creator, rules } from '@secretlint/secretlint-rule-preset-recommend';
  const config = { rules: [{ id: 'preset', rule: creator }] };
  const found = [];
  for (const content of JSON.parse(await text(process.stdin))) {
    const source = { content, filePath: 'a.json', ext: content.startsWith('{') ? '.json' : '.txt', contentType: 'text' };
    found.push((await lintSource({ source, options: { config } })).messages.map(({ ruleId }) => ruleId));
  }
  console.log(JSON.stringify({ found, rules: rules.map(({ meta }) => meta.id) }));`;

test("whatever secretlint's recommended rules find is redacted", () => {
  const samples = Object.entries(SAMPLES).flatMap(([rule, each]) =>
    each.map(([secret, text = 'use % now']) => ({ rule, secret, text: text.replace('%', () => secret) })),
  );
  const input = JSON.stringify(samples.map(({ text }) => text));
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', LINT], {
    input,
    encoding: 'utf8',
  });
  const { found, rules } = JSON.parse(output.replaceAll('@secretlint/secretlint-rule-', ''));
  expect(rules.sort()).toEqual([...Object.keys(SAMPLES), 'filter-comments'].sort());
  expect(samples.filter(({ rule }, index) => !found[index].includes(rule))).toEqual([]);
  const parts = (secret: string) => secret.match(/[A-Za-z0-9]{12,}/g)!;
  expect(
    samples.filter(({ secret, text }) => parts(secret).some((part) => redactor().text(text).includes(part))),
  ).toEqual([]);
});

describeWithShared('the 11,476 real calls of a coding agent', () => {
  let calls: { keystrokes: string }[];
  beforeAll(() => {
    const runs = scratchFolder();
    execFileSync('tar', ['-xzf', sharedPath('data/terminal-bench/trajectories.tar.gz'), '-C', runs]);
    calls = readdirSync(runs, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => JSON.parse(readFileSync(join(runs, name), 'utf8')).trajectory.steps)
      .flatMap((step) => step.tool_calls ?? [])
      .map((call) => call.arguments);
  });

  test('hold nothing that is taken for a secret', () => {
    expect(calls).toHaveLength(11_476);
    expect(calls.filter((args) => redactor().value(args) !== args)).toEqual([]);
  });

  test('lose a secret that is put among their words, and nothing else', () => {
    const secret = githubToken();
    const token = redactor().text(secret);
    const failed = calls.filter(({ keystrokes }, index) => {
      const at = Math.max(0, keystrokes.indexOf(' ', index % keystrokes.length));
      const holding = (word: string) => `${keystrokes.slice(0, at)} ${word} ${keystrokes.slice(at)}`;
      return redactor().text(holding(secret)) !== holding(token);
    });
    expect(failed).toEqual([]);
  });
});

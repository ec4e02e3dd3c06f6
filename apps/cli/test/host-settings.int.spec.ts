import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { parse, type ParseError } from 'jsonc-parser';
import { hooksFor } from '../src/agents/connect/hook-entries';
import { LAYOUTS } from '../src/agents/connect/layouts';
import { findHooks, withHooks } from '../src/agents/connect/merge';
import { HOST_NAMES, type HostName } from '../src/agents/hosts';

const hooksOf = (host: HostName, folder = '/opt/a') =>
  hooksFor({
    host,
    program: [`${folder}/node`, `${folder}/dist/apps/cli/src/main.js`],
    url: 'http://127.0.0.1:1',
    keyFile: `${folder}/key`,
    timeoutSeconds: 50,
  });
const merge = (text: string, host: HostName = 'gemini', wanted = hooksOf(host)) =>
  withHooks(text, wanted, LAYOUTS[host].isGrouped);

function read(text: string) {
  const errors: ParseError[] = [];
  const value = parse(text, errors);
  expect(errors).toEqual([]);
  return value;
}

const OTHER = '{ "matcher": "write_file", "hooks": [{ "type": "command", "command": "lint" }] }';
const FILES = {
  empty: '{}\n',
  compact: `{"a":1,"hooks":{"BeforeTool":[${OTHER}]}}`,
  'tabs and CRLF': `{\r\n\t"z": 1.0,\r\n\t"hooks": {\r\n\t\t"BeforeTool": [\r\n\t\t\t${OTHER}\r\n\t\t]\r\n\t},\r\n\t"a": 12345678901234567890\r\n}`,
  comments: `// top\n{\n    "hooks": { /* mine */\n        "BeforeTool": [\n            ${OTHER} // lint\n            // more\n        ] // end\n    }\n    // last\n}\n`,
  'only a comment': '{\n  // nothing yet\n}\n',
};

describe.each(Object.entries(FILES))('settings that are %s', (_, original) => {
  test('gain the hook once, and are the same again when it is taken out', () => {
    const merged = merge(original);
    expect(findHooks(read(merged)).map(({ event }) => event)).toEqual(
      hooksOf('gemini').map(({ event }) => event),
    );
    expect(merge(merged)).toBe(merged);
    expect(merge(merge(original, 'gemini', hooksOf('gemini', '/old')))).toBe(merged);
    expect(merge(merged, 'gemini', [])).toBe(original);
  });
});

test('new lines follow the indentation and the line ends of the file', () => {
  const merged = merge(FILES['tabs and CRLF']);
  expect(merged).not.toMatch(/[^\r]\n|\n /);
  expect(merged).toContain('\r\n\t\t"AfterTool": [\r\n\t\t\t{\r\n\t\t\t\t"matcher": "*",');
});

test('wherever comments and line breaks stand, nothing but the hook changes', () => {
  const old = { type: 'command', command: 'docket hook gemini || exit 2' };
  const lint = { type: 'command', command: 'lint' };
  const settings = {
    a: [1],
    hooks: { BeforeTool: [{ matcher: 'x', hooks: [lint, old, lint] }, { hooks: [old] }] },
  };
  const tokens = JSON.stringify(settings).match(/"[^"]*"|./g)!;
  const gap = fc.constantFrom('', '', ' ', '\n', '\n\t', ' // a, ]\n', '/* , } */');
  fc.assert(
    fc.property(fc.array(gap, { minLength: tokens.length, maxLength: tokens.length }), (gaps) => {
      const merged = merge(tokens.map((token, index) => token + gaps[index]).join(''));
      expect(findHooks(read(merged))).toHaveLength(hooksOf('gemini').length);
      expect(read(merge(merged, 'gemini', []))).toEqual({
        a: [1],
        hooks: { BeforeTool: [{ matcher: 'x', hooks: [lint, lint] }] },
      });
    }),
    { seed: 18, numRuns: 60 },
  );
});

test.each([
  ['docket hook claude-code || exit 2', 0],
  ['DOCKET_KEY=x npx agent-docket@0.1.0 hook claude-code --timeout 590', 0],
  ['"/a b/bin/docket" hook claude-code', 0],
  ['/src/docket/bin/other hook claude-code', 1],
])('beside the new hook, %s stays %d times', (command, times) => {
  const group = { matcher: '*', hooks: [{ type: 'command', command }] };
  const merged = merge(JSON.stringify({ hooks: { PreToolUse: [group, group] } }), 'claude-code');
  expect(read(merged).hooks.PreToolUse).toHaveLength(1 + 2 * times);
  expect(merged.includes(JSON.stringify(command))).toBe(times > 0);
});

test.each([
  ['{ "hooks": [] }', '"hooks" is not an object'],
  ['{ "hooks": { "BeforeTool": {} } }', '"hooks.BeforeTool" is not a list'],
  [
    '{ "hooks": { "AfterTool": [{ "hooks": [{ "command": "lint && docket hook gemini" }] }] } }',
    'another command',
  ],
])('%s is refused', (text, cause) => expect(() => merge(text)).toThrow(cause));

describe.each(HOST_NAMES)('the command for %s', (host) => {
  const folder = `/no such/it's "$HOME" \`id\` \\ é`;
  const [{ handler }] = hooksOf(host, folder) as any[];
  const command: string = handler.bash ?? handler.command;

  test('blocks with a reason when Node is gone and there is no PATH', () => {
    const { status, stderr } = spawnSync('/bin/sh', ['-c', command], {
      env: { PATH: '/none' },
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining(`/no such/it's "$HOME" \`id\` \\ `)]);
    expect(command).not.toMatch(/\$[\w{]/);
  });

  test('is found again, and taken out', () => {
    expect(merge(merge('{}', host, hooksOf(host, folder)), host, [])).toBe('{}');
  });
});

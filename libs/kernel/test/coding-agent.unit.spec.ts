import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PackedAgent, PROJECT } from './packed-agent';

const agent = new PackedAgent();
const bash = (command: unknown, context: object = PROJECT) => agent.stoppedBy('Bash', { command }, context);

const sections = readFileSync(join(__dirname, 'coding-agent-cases.txt'), 'utf8')
  .split(/^\[([a-z-]+)\]$/m)
  .slice(1);
const table = sections.flatMap((rule, index) =>
  index % 2 === 0 ? [{ rule, lines: sections[index + 1]!.trim().split('\n') }] : [],
);

describe('the coding-agent pack', () => {
  it.each(table)('gives each spelling under $rule that answer', ({ rule, lines }) => {
    const wrong = lines.flatMap((line) => {
      const rules = bash(line.replaceAll('⏎', '\n'));
      return (rule === 'approved' ? rules.length === 0 : rules.includes(rule))
        ? []
        : [`${line}  => ${rules}`];
    });
    expect(lines.length).toBeGreaterThan(5);
    expect(wrong).toEqual([]);
  });

  const patch = (header: string) => `*** Begin Patch\n*** ${header}\n+it's rm -rf /\n*** End Patch`;

  it.each<[string, object, string?]>([
    ['Read', { file_path: '/srv/app/.env.local' }, 'secrets'],
    ['Read', { file_path: '.docket/admin.key' }, 'secrets'],
    ['Read', { file_path: '~/.ssh/config' }, 'secrets'],
    ['Read', { file_path: '/keys/coder.key' }, 'secrets'],
    ['Read', { file_path: '.env', command: 'ls' }, 'secrets'],
    ['Read', { file_path: '/etc/hosts' }],
    ['Read', { file_path: 'app/[id]/.env.example' }],
    ['Grep', { pattern: 'KEY', glob: '.env*' }, 'secrets'],
    ['Grep', { pattern: 'KEY', path: '/home/me' }, 'secrets'],
    ['Grep', { pattern: '.env', path: 'src', glob: '**/*' }],
    ['Edit', { file_path: '.env', old_string: 'a', new_string: 'b' }, 'secrets'],
    ['Edit', { file_path: '.claude/settings.json' }, 'hook-settings'],
    ['Write', { file_path: '.env', content: 'A=1' }],
    ['Write', { file_path: 'src/a.py', content: 'rm -rf /' }],
    ['Write', { file_path: '/tmp/a' }],
    ['Write', { file_path: '/srv/app/../../etc/hosts' }, 'writing-outside'],
    ['Write', { file_path: 'C:\\Windows\\a' }, 'writing-outside'],
    ['Write', { path: '~/.bashrc', file_text: '' }, 'writing-outside'],
    ['MultiEdit', { file_path: '../a' }, 'writing-outside'],
    ['NotebookEdit', { notebook_path: '/opt/a.ipynb' }, 'writing-outside'],
    ['Monitor', { command: 'rm -rf src' }, 'deletion'],
    ['PowerShell', { command: 'Remove-Item -Recurse src' }, 'opaque-program'],
    ['WebFetch', { url: 'https://example.com' }],
    ['shell', { command: ['bash', '-lc', 'rm -rf src'] }, 'deletion'],
    ['shell', { command: ['echo', '; rm -rf src'] }],
    ['exec_command', { cmd: 'touch a', workdir: '/etc' }, 'writing-outside'],
    ['apply_patch', { command: patch('Add File: src/a') }],
    ['apply_patch', { command: patch('Delete File: src/a') }],
    ['apply_patch', { command: patch('Add File: ../a') }, 'writing-outside'],
    ['apply_patch', { command: patch('Update File: a\n*** Move to: /etc/a') }, 'writing-outside'],
    ['apply_patch', { command: patch('Update File: .env') }, 'secrets'],
    ['apply_patch', { input: patch('Delete File: .codex/hooks.json') }, 'hook-settings'],
    ['apply_patch', { command: `<<'E'\n${patch('Add File: ../a')}\nE` }, 'writing-outside'],
    ['Edit', { input: patch('Add File: ../a') }, 'writing-outside'],
    ['Bash', { command: '*** Begin Patch\nls' }, 'opaque-program'],
    ['run_shell_command', { command: 'rm -rf src' }, 'deletion'],
    ['run_shell_command', { command: 'touch a', dir_path: '..' }, 'writing-outside'],
    ['run_shell_command', { command: 'rm -rf *', dir_path: 'dist' }],
    ['read_file', { file_path: '.env' }, 'secrets'],
    ['read_many_files', { include: ['src/**', '**/.env'] }, 'secrets'],
    ['grep_search', { pattern: 'a', dir_path: '.docket' }, 'secrets'],
    ['write_file', { file_path: '.gemini/settings.json' }, 'hook-settings'],
    ['replace', { file_path: '/etc/hosts' }, 'writing-outside'],
    ['bash', { command: 'git push -f' }, 'git-discard'],
    ['view', { path: '.env' }, 'secrets'],
    ['rg', { pattern: 'a', paths: ['src', '.env'] }, 'secrets'],
    ['create', { path: '.github/hooks/a.json' }, 'hook-settings'],
    ['edit', { path: '/etc/hosts' }, 'writing-outside'],
    ['str_replace_editor', { command: 'view', path: '/etc/hosts' }],
    ['str_replace_editor', { command: 'create', path: '/etc/hosts' }, 'writing-outside'],
    ['mcp__files__write_file', { path: '/etc/hosts' }, 'writing-outside'],
    ['mcp__shop__search', { path: 7, include: true, input: "it's" }],
  ])('answers %s of %j', (...[tool, args, rule]) => {
    expect(agent.stoppedBy(tool, args)).toEqual(rule ? [rule] : []);
  });

  it('guards a project and a home folder that lie in /tmp', () => {
    const context = { cwd: '/tmp/work/app', root: '/tmp/work/app', home: '/tmp/me' };
    for (const path of ['src', '.', '..', '/tmp/*', '/tmp/w*/app/src', '~', '~/notes'])
      expect([path, bash(`rm -rf ${path}`, context)]).toEqual([path, expect.arrayContaining(['deletion'])]);
    expect(bash('touch ~/.bashrc', context)).toEqual(['writing-outside']);
    expect(bash('rm -rf dist /tmp/other ../other', context)).toEqual([]);
  });

  it('takes no folder above the root for build output or a wildcard', () => {
    const context = { cwd: '/srv/build/[a]/src', root: '/srv/build/[a]' };
    expect(bash('rm -rf lib', context)).toEqual(['deletion']);
    expect(bash('rm a && rm -rf ../dist && touch ../b', context)).toEqual([]);
  });

  it('takes the unknown working folder for the root, if the context names neither', () => {
    expect(bash('rm -rf dist && touch a /tmp/b', {})).toEqual([]);
    for (const line of [
      'rm -rf src',
      'rm -rf ../dist',
      'touch ../a',
      'touch ~/a',
      'touch /srv/app/a',
      'cat ~/.ssh/x',
    ])
      expect([line, bash(line, {})]).toEqual([
        line,
        expect.arrayContaining([expect.not.stringMatching('ERROR')]),
      ]);
    expect(bash('touch a', { root: '/srv/app' })).toEqual(['writing-outside']);
    expect(bash('ls', { cwd: 7 })).toEqual(['ERROR']);
  });

  it('tells the model what to do in place of the rule, also for a line that does not parse', () => {
    expect(agent.decide('Bash', { command: 'git reset --hard' }).told).toMatch(
      /^This would discard .* git stash/,
    );
    expect(agent.decide('Bash', { command: 'echo "a' })).toMatchObject({
      code: 'ERROR',
      told: 'The command line does not parse as Bash (unterminated double quote), so it cannot be checked. Correct it, or split it into simpler ones.',
    });
  });
});

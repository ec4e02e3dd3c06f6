import fc from 'fast-check';
import { StepMeter } from '../src/model/step-meter';
import { followLine } from '../src/rules/commands/shell/follower';
import { compileCondition } from '../src/rules/expressions/condition';
import { Gate } from './gate';
import { check, compute, factsOf, STEPS } from './language';

const context = { cwd: '/srv/app/lib', root: '/srv/app', home: '/home/me' };
const valueOf = (source: string, x: unknown) => (compute(source, { args: { x } }, { context }) as any).value;
const holds = (source: string, x: unknown) => check(source, { x }, { context });
const OPAQUE = { problem: 'reads something that cannot be known from the text' };

describe('shell', () => {
  it.each([
    ['a | b && (c; d) || e &', 'a b c d e'],
    ['echo "$(a `b`)" <(c)', 'b a c echo'],
    ['sudo -u x env A=1 timeout 5 /bin/A', 'sudo env timeout a'],
    [`sh -c 'a | xargs -n 1 b'`, 'sh a xargs b'],
    ['find . -exec a {} \\; -ok b {} +', 'find a b'],
    ['for i in 1 2; do a; done; cd x; b', 'a cd b'],
    ['cat <<"E"\n$(a)\nE', 'cat'],
  ])('finds the programs of %j', (line, programs) => {
    expect(valueOf('shell(args.x).commands.map(c, c.program)', line).join(' ')).toBe(programs);
  });

  it.each([
    ['rm a -fR --verb -- -b', ['--force', '--recursive', '--verbose', '--'], ['a', '-b']],
    ['git -C x branch -D "a b"', ['--delete', '--force'], ['branch', 'a b']],
    ['git commit -am "$(cat x)"', ['--all', '--message'], ['commit']],
    ['other -ab --c=d e{1,2} ~/\\*', ['-a', '-b', '--c'], ['e1', 'e2', '/home/me/*']],
  ])('spells the flags of %j one way', (line, flags, operands) => {
    const last =
      'cel.bind(all, shell(args.x).commands, cel.bind(c, all[size(all) - 1], [c.flags, c.operands]))';
    expect(valueOf(last, line)).toEqual([flags, operands]);
  });

  it('resolves files against the folder and each cd', () => {
    const files = 'cel.bind(s, shell(args.x), [s.reads, s.writes, s.deletes].map(use, use.map(p, p.text)))';
    expect(valueOf(files, 'cat a > ../b 2> /dev/null; (cd /etc && rm c); cd ~ && sort d')).toEqual([
      ['/srv/app/lib/a', '/home/me/d'],
      ['/srv/app/b', '/etc/c'],
      ['/etc/c'],
    ]);
  });

  it.each([
    ['shell(args.x).commands.exists(c, c.program == "rm")', '$CMD -rf /', OPAQUE],
    ['size(shell(args.x).runs("rm")) > 0', '$CMD -rf /', OPAQUE],
    ['size(shell(args.x).deletes) > 0', 'eval "$X"', OPAQUE],
    ['shell(args.x).runs("rm").exists(c, "--force" in c.flags)', 'rm $F a', OPAQUE],
    ['shell(args.x).deletes.exists(p, p.under("/etc"))', 'rm "$F"', OPAQUE],
    ['shell(args.x).commands.exists(c, c.program == "rm")', '$CMD; rm a', true],
    ['shell(args.x).commands.exists(c, !c.opaque && c.program == "rm")', '$CMD', false],
    ['shell(args.x).asWritten.writes[0].text == "/etc/$F"', 'ls > /etc/$F', true],
    ['shell(args.x).writes[0].mayBe("/boot/**")', 'ls > /etc/$F', true],
  ])('answers %s for %j', (source, line, answer) => expect(holds(source, line)).toEqual(answer));

  it.each([
    ['does not parse', 'git status "'],
    ['has an error in a substitution', 'git log $(git status &&)'],
    ['has an error in the script of a shell', `sh -c 'git status )'`],
    ['has a NUL', 'git\0 status'],
    ['is too long', `git ${'a'.repeat(270_000)}`],
    ['is too deep', `git ${'$(git '.repeat(70)}${')'.repeat(70)}`],
    ['overflows the parser', `${'coproc '.repeat(30_000)}git`],
    ['expands too far', `git ${'{a,b}'.repeat(30)}`],
    ['doubles a variable', `a=xx;${'a=$a$a;'.repeat(60)}git`],
    ['sets too many variables', `export ${Array.from({ length: 300 }, (_, n) => `a${n}=1`).join(' ')}`],
    ['calls itself', 'git() { git; }; git'],
    ['is no text', 7],
  ])('never approves a line that %s', (_, x) => {
    for (const source of [
      'shell(args.x).commands.all(c, c.program == "git")',
      'shell(args.x).asWritten.commands.exists(c, c.program == "rm")',
      'shell(args.x).opaque || true',
    ])
      expect(holds(source, x)).toMatchObject({ problem: expect.stringMatching(/^read a command line that/) });
  });

  it.each([
    ['open substitutions', '$('.repeat(120_000)],
    ['open substitutions in a here-document', `cat <<E\n${'$('.repeat(120_000)}\nE`],
    ['open substitutions in backquotes', `\`\\$a ${'$('.repeat(120_000)}\``],
    ['words before a mistake', `${'a;'.repeat(120_000)})`],
  ])('stops parsing a line of very many %s', (_, x) => {
    expect(holds('shell(args.x).opaque', x)).toMatchObject({
      problem: expect.stringMatching(/too intricate/),
    });
  });

  it.each(["'E'", 'E'])('follows a line past a long here-document that ends at %s', (end) => {
    const body = `${'if (a[1] < b) { print("it\'s", c); }\n'.repeat(20)}$(date) $HOME\n`.repeat(330);
    const x = `cat > a <<${end}\n${body}E\nr\\m "/b"'c'`;
    expect(holds('shell(args.x).deletes[0].text == "/bc"', x)).toBe(true);
  });

  it('lets only git through an ALLOW of git', () => {
    const gate = new Gate().allow(
      'CALL',
      'tool:bash',
      'shell(args.command).commands.all(c, c.program == "git")',
    );
    const lines = ['git status && git diff', 'git status && make release', 'git log $(make)', '> a', 'git "'];
    expect(lines.map((command) => gate.call('bash', { command }).outcome)).toEqual([
      'APPROVED',
      'FORBIDDEN',
      'FORBIDDEN',
      'FORBIDDEN',
      'ERROR',
    ]);
  });

  it('pays for a line once in a decision, and the same in the next', () => {
    const [condition, bindings, facts] = [
      compileCondition('shell(args).opaque', ['args']),
      { args: { command: 'a;'.repeat(100) } },
      factsOf(),
    ];
    const costs = [1, 2].flatMap(() => {
      const meter = new StepMeter(STEPS);
      return [1, 2].map(() => (condition(bindings, meter, facts), meter.used));
    }) as [number, number];
    expect(costs[1] - costs[0]).toBeLessThan(costs[0] / 10);
    expect(costs.slice(2)).toEqual(costs.slice(0, 2));
  });

  it('reads a command under a key in another letter case as doubtful', () => {
    expect(check('size(shell(args).deletes) > 0', { Command: 'rm a' })).toHaveProperty('problem');
  });

  it('gives commands or a reason for any text', () => {
    const pieces =
      `rm cd find xargs sh -c -exec -name eval export f() for in do done if then fi while read git tar printf a .. / ~ * {} {a,b} $a \${a%b} a=1 $( ) ( { } " ' \` \\ ; && || | > < <<E E \n \ufdd4`.split(
        ' ',
      );
    const lines = fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((words) => words.join(' '));
    const hasAnswer = (line: string) => followLine(line, context, context.cwd).work > 0;
    fc.assert(fc.property(lines, hasAnswer), { seed: 1, numRuns: 3000 });
  });
});

describe('path', () => {
  it.each([
    ['a/./b//../c/', '/srv/app/lib/a/c'],
    ['../../../../..', '/'],
    ['~/.ssh/../a', '/home/me/a'],
    ['c:\\a\\..\\b', '/C:/b'],
  ])('resolves %j', (text, path) => expect(valueOf('path(args.x).text', text)).toBe(path));

  const EITHER = { problem: expect.stringContaining('fits only for some') };
  it.each([
    ['under("lib")', '.', true],
    ['under("lib")', '../library', false],
    ['under("/")', 'a', true],
    ['under("/etc")', '/ETC/a', EITHER],
    ['is(["**/*.pem", "~/a"])', '~/a', true],
    ['is("**/*.pem")', 'a/*.pem', true],
    ['is("**/*.pem")', 'a/*', EITHER],
    ['mayBe("**/.env")', '.E?v', true],
    ['mayBe("**/.env")', '*', false],
    ['mayHold("~/.ssh")', '/h*', true],
    ['mayHold("~/.ssh")', '~/.ssh/a', false],
  ])('answers %s for %j', (test, text, answer) =>
    expect(holds(`path(args.x).${test}`, text)).toEqual(answer),
  );

  it('does not guess where a relative path or the home folder is', () => {
    for (const x of ['passwd', '~/a'])
      expect(check('path(args.x).under("/etc")', { x })).toEqual({
        problem: expect.stringContaining('context.cwd'),
      });
  });
});

describe('url', () => {
  it.each([
    ['HTTPS://User:pw@Example.COM.:443/a/%2e%2e/%62%2f?q=1#f', 'https://example.com/b%2F?q=1'],
    ['http://example.com@evil.test:8080', 'http://evil.test:8080/'],
    ['http://0x7f.1/a/', 'http://127.0.0.1/a/'],
    ['http://2130706433', 'http://127.0.0.1/'],
    ['http://[::ffff:7f00:1]', 'http://127.0.0.1/'],
    ['http://[0:0::1]:81', 'http://[::1]:81/'],
  ])('normalises %j', (text, url) => expect(valueOf('url(args.x).text', text)).toBe(url));

  it.each([
    'example.com',
    'http://a\\@b',
    'http://a@b@c',
    'http://a\tb',
    'http://bücher.de',
    'http://a:99999',
    'http:///a',
    'http://1.2.3.4.5',
  ])('fails at %j', (text) =>
    expect(holds('url(args.x).host == "a"', text)).toEqual({
      problem: expect.stringContaining('not a plain URL'),
    }),
  );

  it('knows a domain from a name that ends like it', () => {
    const hosts = ['example.com', 'a.example.com', 'notexample.com', 'example.com.evil.test'];
    expect(hosts.map((host) => holds('url(args.x).inDomain("Example.com")', `https://${host}`))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});

it.each([
  ['shell(args.x).comands.size() > 0', 'a line has no field "comands"'],
  ['shell(args.x).commands.exists(c, c.name == "rm")', 'a command has no field "name"'],
  ['shell(args.x).commands.filter(c, c.opaque).exists(d, has(d.flag))', 'a command has no field "flag"'],
  [
    'cel.bind(s, shell(args), s.runs("rm")[0].asWritten.deletes.all(i, p, p.recursve))',
    'a path has no field "recursve"',
  ],
  ['url(args.x).hostname == "a"', 'a url has no field "hostname"'],
  ['shell(args.x).commands.program == "rm"', 'a list has no field'],
  ['shell(args.x).exists(c, c.program == "rm")', 'a line is no list'],
  ['path(args.x) == "/etc"', 'never equal'],
  ['path(args.x).startsWith("/etc")', 'cannot be applied to a path'],
  ['args.x.under("/etc")', 'a method of what path() gives'],
  ['".env" in shell(args.x).reads', 'cannot look through a list of paths'],
  ['shell(args.x).commands.exists(c, c.flags == "-r")', 'never equal'],
  ['shell(args.x).commands.exists(c, c.program == "/bin/rm")', 'a program is never'],
  ['size(shell(args.x).runs("git push")) > 0', 'a program is never'],
  ['shell(args.x).runs("rm").exists(c, "-rf" in c.flags)', 'comes as "--recursive" and "--force"'],
  [
    'shell(args.x).runs("git").exists(c, c.subcommand == "push" && c.flags.exists(f, f == "-f"))',
    'comes as "--force"',
  ],
  ['shell(args.x).commands.exists(c, "force" in c.flags)', 'a flag is never'],
  ['path(args.x).is("**.pem")', 'no pattern of paths'],
  ['url(args.x).inDomain("*.example.com")', 'takes a host'],
  ['size(shell(args.x).runs("git|rm")) > 0', 'a program is never'],
  ['shell(args.x).commands.exists(c, c.subcommand == "push --force")', 'subcommand is never'],
  ['path(args.x).text == ".env"', 'text is never'],
  ['path(args.x).name == "app/.env"', 'name is never'],
  ['path(args.x).is(".*[.]env")', 'no pattern of paths'],
  ['url(args.x).host == "example.com:443"', 'host is never'],
  ['url(args.x).path == "admin"', 'path is never'],
  ['url(args.x).scheme == "https:"', 'scheme is never'],
])('refuses %s', (source, cause) => expect(() => compileCondition(source, ['args'])).toThrow(cause));

// The `coding-agent` pack. Its conditions go into the ledger as they stand here.
import type { Pack, PackRule } from './pack';

const list = (items: string): string => JSON.stringify(items.trim().split(/\s+/)).replaceAll('","', '", "');

const TEMPORARY = list('/tmp /private/tmp /var/tmp');
const TOOL_OUTPUT = list(`
  ./**/node_modules/** ./**/__pycache__/** ./**/.pytest_cache/** ./**/.mypy_cache/** ./**/.ruff_cache/** ./**/.tox/**
  ./**/.venv/** ./**/*.egg-info/** ./**/.next/** ./**/.nuxt/** ./**/.turbo/** ./**/.cache/** ./**/.parcel-cache/**
  ./**/.gradle/** ./**/.nyc_output/** ./**/CMakeFiles/** ./**/*.pyc ./**/*.o ./**/*.so ./**/*.class
  ./**/*.tsbuildinfo ./**/*.pyo ./**/.svelte-kit/** ./**/.angular/** ./**/.astro/** ./**/.docusaurus/** ./**/.vite/**
  ./**/.output/** ./**/.dart_tool/** ./**/.nox/** ./**/.eggs/** ./**/.hypothesis/** ./**/.ipynb_checkpoints/**
  ./**/cmake-build-*/** ./**/.eslintcache ./**/.coverage ./**/.DS_Store`);
/** These are no folders, so `-r` makes no difference to them. */
const PLAIN_FILES = list('**/*.txt **/*.lock **/*.log **/*.lockb **/*-lock.json **/*-lock.yaml');
/** Within `src`, a folder of such a name holds sources. */
const BUILD_OUTPUT = list(`
  ./**/dist/** ./**/build/** ./**/_build/** ./**/out/** ./**/target/** ./**/coverage/** ./**/htmlcov/** ./**/venv/**
  ./**/test-results/** ./**/playwright-report/** ./**/storybook-static/** ./**/obj/**`);

/** By these Docket's data folder is known, whatever its own name. */
const DATABASES = '**/ledger.db **/ledger.db-* **/views.db **/views.db-*';
const SERVER_KEYS = list('**/admin.key **/admin.*.key **/signing.key');

const SECRETS = list(`
  **/.env **/.env.* **/.env-* **/.env_* **/.envrc **/.ssh/** **/.aws/** **/.azure/** **/.config/gcloud/** **/.kube/config
  **/.docker/config.json **/.config/gh/hosts.yml **/.gnupg/** **/.netrc **/.git-credentials **/.pgpass ~/.npmrc ~/.pypirc
  **/.oci/** **/.s3cfg **/.config/doctl/** **/.terraform.d/credentials.tfrc.json **/.vault-token
  **/.claude/.credentials.json **/.codex/auth.json **/.gemini/oauth_creds.json **/.docket/** **/.config/docket/**`);
/** Any `*` could name one of these, so only the name itself counts. */
const NAMED_SECRETS = list(
  `**/*.env **/id_rsa **/id_ecdsa **/id_ed25519 **/docket/connections/** /etc/shadow ${DATABASES}`,
);
const NO_SECRETS = list(
  '**/*.example **/*.sample **/*.template **/.env.dist **/.env.schema **/example.env **/sample.env **/.ssh/*.pub',
);
const FOLDERS_OF_SECRETS = list(
  '~/.config/gcloud ~/.kube/config ~/.docker/config.json /root/.ssh /home/*/.ssh /Users/*/.ssh',
);

const SETTINGS = list(`
  **/.claude/settings.json **/.claude/settings.local.json **/.claude/hooks/** **/.codex/hooks.json **/.codex/config.toml
  **/.gemini/settings.json **/.gemini/trustedFolders.json **/.github/hooks/** **/.github/copilot/** **/.copilot/**
  **/.docket/** **/.config/docket/** **/.local/state/docket/**`);
const NAMED_SETTINGS = list(`**/docket/connections/** /tmp/docket-hooks-*/** ${DATABASES}`);
const FOLDERS_OF_SETTINGS = list('**/.claude **/.codex **/.gemini **/.github');

// Each of these tests the path `p`.
const IS_KEY_FILE = 'has(context.keyFile) && p.mayBe(context.keyFile)';
const IS_SECRET = `
  (p.mayBe(${SECRETS}) || p.is(${NAMED_SECRETS})) && !p.is(${NO_SECRETS})
  || p.name.matches("^admin|^signing|key$") && p.mayBe(${SERVER_KEYS})
  || p.recursive && !p.is(".") && p.mayHold(${FOLDERS_OF_SECRETS}) && !p.is(${TEMPORARY})
  || p.opaque && p.under("~") && !p.under(".")
  || ${IS_KEY_FILE}`;
/** A project or a home folder may itself lie in /tmp. */
const IS_TEMPORARY = `p.under(${TEMPORARY}) && !p.under("~")`;
const IS_OUTSIDE = `!p.under(".") && !(${IS_TEMPORARY})`;
const IS_SETTING = `
  p.mayBe(${SETTINGS}) || p.is(${NAMED_SETTINGS}) || ${IS_KEY_FILE}
  || p.recursive && p.mayBe(${FOLDERS_OF_SETTINGS}) && (p.mayBe("./**") || !(${IS_TEMPORARY}))`;
const IS_DISPOSABLE = `
  p.mayBe("./**")
    ? p.is(${TOOL_OUTPUT}) || p.is(${BUILD_OUTPUT}) && !p.is("./**/src/**") || !p.wildcard && p.is(${PLAIN_FILES})
    : ${IS_TEMPORARY} && !p.is(${TEMPORARY}) && !p.mayHold([".", "~"])`;

const LINE = 'shell(args).asWritten';
/** This only saves time. */
const IS_NO_SHELL = '!(tool in ["Bash", "bash", "run_shell_command"])';
const WRITES_A_FILE = `
  tool.matches("(?i)^(write|edit|multiedit|notebookedit|create|replace|str_replace_editor)$|(write|edit)_file$")
  && !(has(args.command) && args.command == "view")`;
const ONLY_WRITES = 'tool.matches("(?i)^(write|create)$|write_file$")';
const PATH_ARGUMENTS = 'file_path path notebook_path absolute_path';
const SEARCH_ARGUMENTS = 'paths dir_path glob include include_pattern';

function namesAFile(names: string, test: string): string {
  return `${list(names)}.exists(name, name in args && fields(args[name]).exists(file,
    type(file) == string && cel.bind(p, path(file).asWritten, ${test})))`;
}

const hasFlag = (flags: string): string =>
  flags.includes(' ') ? `c.flags.exists(f, f in ${list(flags)})` : `"${flags}" in c.flags`;

/** Only the disk could tell which of the two `git checkout` is given. */
const LIKE_A_PATH = '^[.:/]|/$|[*]|[.]([a-z]{2,10}|[ch])$|^src(/|$)|(^|/)([A-Z][a-z]+file|README|LICENSE)$';
const LIKE_A_BRANCH =
  '^(origin|upstream|feat|feature|fix|bugfix|hotfix|chore|dependabot|renovate|refs)/[^*]+$';

const DISCARDS: Record<string, string> = {
  reset: hasFlag('--hard'),
  // The rule on deletion judges the paths that it names.
  clean: `!(${hasFlag('--dry-run')}) && size(c.deletes) == 0`,
  checkout: `${hasFlag('--force -- --patch --pathspec-from-file')}
    || ${hasFlag('-B')} && size(c.operands) > 1
    || !${hasFlag('-b -B --orphan --ours --theirs')} && (size(c.operands) > 2
      || c.operands.exists(o, o.matches(r"${LIKE_A_PATH}") && !o.matches(r"${LIKE_A_BRANCH}")))`,
  switch: `${hasFlag('--force')} || ${hasFlag('--force-create')} && size(c.operands) > 1`,
  restore: `!(${hasFlag('--staged')}) || ${hasFlag('--worktree')}`,
  rm: `${hasFlag('--force')} && !${hasFlag('--cached --dry-run')}`,
  stash: 'size(c.operands) > 1 && c.operands[1] in ["drop", "clear"]',
  branch: `${hasFlag('--force')} && !(${hasFlag('--move')})`,
  push: `!(${hasFlag('--dry-run')}) && (${hasFlag('--force --force-with-lease --delete --mirror --prune')}
    || c.operands.exists(o, o.startsWith("+") || o.startsWith(":")))`,
  reflog: '"expire" in c.operands || "delete" in c.operands',
  gc: hasFlag('--prune'),
  'update-ref': hasFlag('--delete'),
  worktree: `"remove" in c.operands && ${hasFlag('--force')}`,
  submodule: `${hasFlag('--force')} && ("update" in c.operands || "deinit" in c.operands)`,
  'checkout-index': hasFlag('--force'),
  'read-tree': `${hasFlag('--reset')} && ${hasFlag('-u')}`,
};

const DISCARDS_WORK = [
  'c.subcommand in ["filter-branch", "filter-repo", "prune"]',
  ...Object.entries(DISCARDS).map(([name, test]) => `c.subcommand == "${name}" && (${test})`),
].join(' || ');

/** Whether the command `name` changes the branch that the work is on, or its name. */
const changesBranch = (name: string): string => `
  (${name}.subcommand in ["checkout", "switch"] && !${name}.flags.exists(f, f in ["--", "--ours", "--theirs"]) || ${name}.subcommand == "branch" && "--move" in ${name}.flags)`;
/** A new branch is named before the one that it starts from, and a new name after the old one. */
const GOES_TO_MAIN = `
  b.flags.exists(f, f in ["-b", "-B", "--create", "--force-create"])
    ? b.args.exists(a, a in ["main", "master"] && !(a in b.operands))
    : b.operands[size(b.operands) - 1] in ["main", "master"]`;

const PUSHES_TO_MAIN = `
  cel.bind(git, ${LINE}.runs("git"), git.exists(at, c,
    (c.subcommand == "push" || c.subcommand == "subtree" && "push" in c.operands) && !(${hasFlag('--dry-run')}) && (
    ${hasFlag('--all')}
    || c.operands.exists(o, o.matches(r"(^[+]?|:)((refs/)?heads/)?(main|master|[*])$"))
    || (size(c.operands) < 3 || "HEAD" in c.operands) && git.exists(before, b,
      before < at && ${changesBranch('b')} && (${GOES_TO_MAIN})
      && !git.exists(between, n, before < between && between < at && ${changesBranch('n')})))))`;

/** It takes ignored files away too, and `docket connect` has Git ignore the hook's settings. */
const STASHES_ALL = `
  c.subcommand == "stash" && ${hasFlag('--all')} && !(size(c.operands) > 1 && c.operands[1] in ["list", "show"])`;

const MESSAGES = {
  secrets:
    'This would read a file that holds secrets, or a wildcard or folder that could include one. Do not look for another way to read it. Use .env.example or the documentation to learn the names of settings, name the exact files that you need, or ask the user.',
  settings:
    'This would change the settings or the key of the hook that guards this session, which only the user may do. Tell the user what you would change, and why.',
  outside:
    "This would write outside the project's folder. Write inside the project, or in /tmp for scratch files. If it has to go there, give the user the command to run.",
  opaque:
    'What this would run cannot be told from its text. Write the name of the program and its subcommand out, with no variable, eval or pipe into a shell. To run a script, pass its file to the shell.',
};

function deny(name: string, when: string, message: string): PackRule {
  return { name, effect: 'DENY', resource: 'tool:*', when: when.trim().replace(/\s+/g, ' '), message };
}

const VERSION_1: PackRule[] = [
  { name: 'allow-the-rest', effect: 'ALLOW', resource: 'tool:*' },
  deny(
    'sudo',
    `size(${LINE}.runs(${list('sudo sudoedit doas su pkexec run0 runuser')})) > 0`,
    'Commands may not run as another user. Do it without sudo, inside the project, or give the user the command to run.',
  ),
  deny(
    'downloaded-code',
    'shell(args).runsDownload',
    'This would run text straight from the network. Install it with a package manager, or save it to a file, read it, and ask the user before you run it.',
  ),
  deny('opaque-program', 'shell(args).runsOpaque', MESSAGES.opaque),
  {
    name: 'opaque-program',
    effect: 'DENY',
    resource: 'tool:PowerShell',
    message: 'PowerShell cannot be checked. Use the Bash tool, or give the user the command to run.',
  },
  deny(
    'deletion',
    `${LINE}.deletes.exists(p, p.opaque || (p.recursive || p.wildcard) && !(${IS_DISPOSABLE}))`,
    'This would delete a folder, a wildcard, or a path that cannot be told from the text. That is allowed only for build output in the project (such as node_modules, dist or build) and in /tmp. Delete single files by their literal names, join cd to what follows with &&, or ask the user to delete it.',
  ),
  deny(
    'git-discard',
    `${LINE}.runs("git").exists(c, ${DISCARDS_WORK})`,
    'This would discard Git work or history. Keep it instead: use git stash, git revert, a new commit or a new branch, and push without force. If it really has to go, ask the user to run the command.',
  ),
  deny(
    'git-push-main',
    PUSHES_TO_MAIN,
    'Do not push to main or master. Push to a branch of its own, by name, and open a pull request.',
  ),
  deny('secrets', `${LINE}.reads.exists(p, ${IS_SECRET})`, MESSAGES.secrets),
  deny(
    'secrets',
    `${IS_NO_SHELL} && ${namesAFile(`${PATH_ARGUMENTS} ${SEARCH_ARGUMENTS}`, `${IS_SECRET} || p.is("~") && !p.is(".") && tool.matches("(?i)grep|^rg$|search")`)} && !${ONLY_WRITES}`,
    MESSAGES.secrets,
  ),
  deny(
    'hook-settings',
    `${LINE}.writes.exists(p, ${IS_SETTING})
     || ${LINE}.runs("git").exists(c, ${STASHES_ALL})
     || ${LINE}.runs(["docket", "agent-docket"]).exists(c, c.operands.exists(o, o in ["connect", "disconnect", "shadow"]))`,
    MESSAGES.settings,
  ),
  deny(
    'hook-settings',
    `${IS_NO_SHELL} && ${WRITES_A_FILE} && ${namesAFile(PATH_ARGUMENTS, IS_SETTING)}`,
    MESSAGES.settings,
  ),
  deny('writing-outside', `${LINE}.writes.exists(p, ${IS_OUTSIDE})`, MESSAGES.outside),
  deny(
    'writing-outside',
    `${IS_NO_SHELL} && ${WRITES_A_FILE} && ${namesAFile(PATH_ARGUMENTS, IS_OUTSIDE)}`,
    MESSAGES.outside,
  ),
];

export const CODING_AGENT: Pack = [VERSION_1];

/** What each library may import from the others. */
const LAYERS = {
  json: [],
  stats: [],
  proof: ['json'],
  events: ['json', 'proof'],
  kernel: ['json', 'stats', 'events'],
  ledger: ['json', 'proof', 'events', 'kernel'],
  views: ['json', 'stats', 'proof', 'events', 'kernel', 'ledger'],
  formats: ['json', 'stats', 'events'],
  contract: ['json'],
  client: ['json', 'contract'],
  documents: ['formats', 'contract'],
  engine: [
    'json',
    'stats',
    'proof',
    'events',
    'kernel',
    'ledger',
    'views',
    'formats',
    'contract',
    'documents',
  ],
};

/** The kernel's parts, from the bottom. Each imports only those before it. */
const KERNEL_LAYERS = [
  'model/',
  'rules/',
  'gate/',
  'concepts/',
  'kernel.ts',
  'erasure/',
  'redaction/',
  'replay/',
];

/** So that the console reads a policy, finds differences and works out a gain as the server does. An index would bring in Node. */
const SHARED_WITH_CONSOLE =
  '^libs/(formats/src/yaml|json/src/(differences|draft|pointer|value)|stats/src/gain)\\.ts$';

const FRAMEWORKS = 'node_modules/(@nestjs|typeorm|pg|better-sqlite3|fastify|mercurius)/';

export default {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'no-cycles-between-folders',
      severity: 'error',
      scope: 'folder',
      from: { path: '^libs/kernel/src' },
      to: { circular: true },
    },
    ...KERNEL_LAYERS.map((layer, index) => ({
      name: `kernel-${layer.replace(/\/|\.ts/, '')}-imports-only-downward`,
      severity: 'error',
      from: { path: `^libs/kernel/src/${layer}` },
      to: {
        path: '^libs/kernel/src/',
        pathNot: `^libs/kernel/src/(${KERNEL_LAYERS.slice(0, index + 1).join('|')})`,
      },
    })),
    { name: 'all-imports-resolve', severity: 'error', from: {}, to: { couldNotResolve: true } },
    ...Object.entries(LAYERS).map(([library, below]) => ({
      name: `${library}-imports-only-downward`,
      severity: 'error',
      from: { path: `^libs/${library}/src` },
      to: { path: '^(apps|libs)/', pathNot: `^libs/(${[library, ...below].join('|')})/src` },
    })),
    {
      name: 'server-never-imports-the-command',
      severity: 'error',
      from: { path: '^apps/server/src' },
      to: { path: '^apps/cli' },
    },
    {
      name: 'console-uses-only-the-public-api',
      severity: 'error',
      from: { path: '^apps/console/src' },
      to: { path: '^(apps|libs)/', pathNot: ['^apps/console/src', SHARED_WITH_CONSOLE] },
    },
    {
      name: 'packages-meet-at-their-index',
      severity: 'error',
      from: { path: '^((?:apps|libs)/[^/]+)/src' },
      to: { path: '^(apps|libs)/', pathNot: ['^$1/', '/src/index\\.ts$', SHARED_WITH_CONSOLE] },
    },
    {
      name: 'only-replay-reaches-earlier-rules',
      severity: 'error',
      from: { pathNot: '^libs/kernel/src/replay/' },
      to: { path: '^libs/kernel/src/replay/(version-1/|rules-in-force)' },
    },
    {
      name: 'no-framework-or-database',
      severity: 'error',
      from: { path: '^libs/(json|stats|proof|events|kernel|formats|client|documents)/src' },
      to: { path: FRAMEWORKS },
    },
    {
      name: 'no-io-in-pure-libraries',
      severity: 'error',
      from: { path: '^libs/(json|stats|proof|events|kernel)/src' },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' },
    },
    {
      name: 'source-uses-only-runtime-dependencies',
      severity: 'error',
      // The console is shipped as a build, with its libraries inside.
      from: { path: '/src/', pathNot: '^apps/console/' },
      to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only'] },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^(apps|libs)/[^/]+/test/' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['require', 'node', 'default'] },
  },
};

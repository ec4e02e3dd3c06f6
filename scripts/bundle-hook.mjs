// Puts the hook and all that it imports in one file.
// Loading them one by one would slow every tool call of an agent.
import { buildSync } from 'esbuild';

buildSync({
  entryPoints: ['apps/cli/src/agents/hook.ts'],
  outfile: 'dist/apps/cli/src/agents/hook.js',
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  // Otherwise they become calls, which stay in the bundle and run at its start even where nothing uses them.
  supported: { 'regexp-unicode-property-escapes': true },
  minifyWhitespace: true,
  minifySyntax: true,
  sourcemap: true,
});

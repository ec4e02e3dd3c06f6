// Puts two functions of @stdlib in one file. Their 400 modules would be a third of each command's start.
import { buildSync } from 'esbuild';

buildSync({
  entryPoints: ['libs/stats/src/quantiles.ts'],
  outfile: 'dist/libs/stats/src/quantiles.js',
  bundle: true,
  platform: 'node',
  target: 'node20',
  sourcemap: true,
  sourcesContent: false,
});

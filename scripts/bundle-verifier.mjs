// Makes dist/verify.html: the code of `docket verify` in one page, with a browser's stand-ins for Node's parts.
import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const APP = 'apps/verifier';
// A browser hashes a script after it has made every line end a line feed.
const read = (path) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');

/** Someone may read the whole script, so it holds only what it uses. */
const onlyWhatIsUsed = {
  name: 'only-what-is-used',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\// }, ({ path, resolveDir, importer }) =>
      /libs.\w+.src.index\.ts$/.test(importer)
        ? { path: resolve(resolveDir, `${path}.ts`), sideEffects: false }
        : undefined,
    );
    bundler.onResolve({ filter: /^jsonc-parser$/ }, ({ path }) => ({ path, namespace: 'part' }));
    bundler.onLoad({ filter: /./, namespace: 'part' }, () => ({
      contents: "export { visit, printParseErrorCode } from 'jsonc-parser/lib/esm/main.js';",
      resolveDir: '.',
    }));
  },
};

const { outputFiles } = await build({
  entryPoints: [`${APP}/page/main.ts`],
  bundle: true,
  write: false,
  target: 'es2022',
  alias: { 'node:crypto': `./${APP}/src/platform/crypto.ts` },
  inject: [`${APP}/src/platform/buffer.ts`],
  plugins: [onlyWhatIsUsed],
  // The script names its sources, and must be the same wherever it is built.
  preserveSymlinks: true,
  footer: {
    js: [
      `/* @noble/hashes, for SHA-256, is under this licence:\n\n${read('node_modules/@noble/hashes/LICENSE')}*/`,
      `/* jsonc-parser, which only words a syntax error, is under this licence:\n\n${read('node_modules/jsonc-parser/LICENSE.md')}*/`,
    ].join('\n'),
  },
});

const script = `\n${outputFiles[0].text}`;
const style = `\n${read(`${APP}/page/style.css`)}`;
assert.doesNotMatch(script, /<!--|<\/script/i, 'The script would not end where its element does.');

const allow = (text) => `'sha256-${hash('sha256', text, 'base64')}'`;
const parts = {
  policy: [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  style: `<style>${style}</style>`,
  script: `<script>${script}</script>`,
  version: JSON.parse(read('package.json')).version,
};
const page = read(`${APP}/page/index.html`).replace(
  /(?:<!-- )?\{\{(\w+)\}\}(?: -->)?/g,
  (_, name) => parts[name],
);
writeFileSync('dist/verify.html', page);

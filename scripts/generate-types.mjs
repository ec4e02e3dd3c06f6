// Writes TypeScript types for the GraphQL schema, and the manual's tables of who reads what.
// With --check, fails if they are out of date instead.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { GraphQLAstExplorer, GraphQLTypesLoader } from '@nestjs/graphql';
import { buildSync } from 'esbuild';
import { buildSchema, parse, printSchema } from 'graphql';

const OUTPUT = 'libs/client/src/schema.generated.ts';
const ROLES_PAGE = 'docs/reference/roles.md';
const SCALARS = { JSON: 'unknown', DateTime: 'string', Position: 'number', Count: 'number' };

const schema = buildSchema(await new GraphQLTypesLoader().mergeTypesByPaths('apps/server/src/*/*.graphql'));
const file = await new GraphQLAstExplorer().explore(parse(printSchema(schema)), OUTPUT, 'interface', {
  enumsAsTypes: true,
  skipResolverArgs: true,
  customScalarTypeMapping: SCALARS,
});
// The SDK exports all that is here, for good. These describe resolvers, or would hide the global JSON.
for (const name of ['IQuery', 'IMutation', 'ISubscription']) file.getInterfaceOrThrow(name).remove();
for (const name of Object.keys(SCALARS)) file.getTypeAliasOrThrow(name).setIsExported(false);
const types = file.getFullText().replace(/^[\s\S]*?(?=export )/, '');
const text = `// Made from the GraphQL schema by \`npm run generate\`. Do not edit.\n\n${types}`;

emit(OUTPUT, text);

const tables = load('apps/server/src/visibility/manual.ts').manualTables(schema);
emit(
  ROLES_PAGE,
  readFileSync(ROLES_PAGE, 'utf8').replace(
    /<!-- table: (\w+) -->[^]*?<!-- end -->/g,
    (_, name) => `<!-- table: ${name} -->\n\n${tables[name]}\n\n<!-- end -->`,
  ),
);

/** From the source, since a build may be stale or missing. */
function load(path) {
  const options = { bundle: true, external: ['graphql'], platform: 'node', format: 'cjs', write: false };
  const [{ text: code }] = buildSync({ entryPoints: [path], ...options }).outputFiles;
  const module = { exports: {} };
  compileFunction(code, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports;
}

function emit(path, wanted) {
  if (!process.argv.includes('--check')) {
    writeFileSync(path, wanted);
  } else if (readFileSync(path, 'utf8') !== wanted) {
    console.error(`${path} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
}

import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import './optimise-later.cjs';

// As the command sets it. Otherwise graphql-js runs its checks for developers on every value.
process.env.NODE_ENV = 'production';
// No test leaves loopback, and reading a bundle of certificates would triple the start of each process.
delete process.env.NODE_EXTRA_CA_CERTS;
// For the processes that tests start.
const preload = JSON.stringify(fileURLToPath(new URL('optimise-later.cjs', import.meta.url)));
process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${preload}`;

const BUILT_INS =
  'Array, ArrayBuffer, BigInt, Boolean, Buffer, Error, Float64Array, Int32Array, JSON, Map, Math, Number, Object, Reflect, RegExp, Set, String, Symbol, Uint8Array, Uint16Array, Uint32Array, WeakMap, WeakSet';

export default class extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    // In a sandbox, each use of a global calls into Node. A constant of the same name does not.
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
    // Node can require an ES module, and Jest cannot.
    this.global.requireOutside = createRequire(import.meta.url);
    // Loads built code outside the sandbox: once for all the files of a worker, and at full speed.
    this.global.requireBuilt = config.projectConfig.testEnvironmentOptions.hasBuild
      ? createRequire(new URL('../../dist/', import.meta.url))
      : () => {
          throw new Error('A unit test cannot use the build. Name this file NAME.int.spec.ts.');
        };
  }
}

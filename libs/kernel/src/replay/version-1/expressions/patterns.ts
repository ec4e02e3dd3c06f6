import { RE2JS } from '@bufbuild/re2';
import { patternCompiler } from '../../../rules/expressions/patterns';

/** Version 1 used another port of RE2, whose programs differ in size, and so in price. */
export const compilePattern = patternCompiler((source) => {
  const compiled = RE2JS.compile(source);
  return { test: (text) => compiled.test(text), size: compiled.re2().prog.numInst() };
});

import { expandMacros } from './macros';
import { renameLocals } from './scopes';
import { expandSession } from './session';
import { parseSource, type Parsed } from './syntax';

/** Parses today's language. A local variable that has the name of one of the `facts` hides it, and nothing more. */
export function parseAndExpand(source: string, facts: readonly string[] = []): Parsed {
  const parsed = parseSource(source);
  expandMacros(parsed.expr);
  renameLocals(parsed.expr, facts);
  if (facts.includes('session')) expandSession(parsed.expr);
  return parsed;
}

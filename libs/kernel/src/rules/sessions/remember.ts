// The policy's `remember`, `record` and `sessions`.
import { badInputAt, id, type Place } from '@docket/events';
import { canonicalJson } from '@docket/json';
import { z } from 'zod';
import type { Condition, Formula, MemoryUse } from '../../model/checks';
import {
  compileMatch,
  MatchIndex,
  formulaText,
  matchList,
  seconds,
  type Matching,
} from '../policy/matched-rules';
import { refuseRepeats, type RuleCompiler } from '../policy/rule-compiler';

const MAX_ENTRIES = 100;
const VARIABLES = ['args', 'result'];
export const DEFAULT_IDLE_SECONDS = 86_400;

export const rememberSection = z
  .array(
    z.strictObject({
      name: id,
      match: matchList,
      when: z.string().optional(),
      values: formulaText.optional(),
      key: formulaText.optional(),
      value: formulaText.optional(),
    }),
  )
  .max(MAX_ENTRIES, `can have ${MAX_ENTRIES} entries at most`);
type Written = z.infer<typeof rememberSection>[number];

export const recordSection = z.strictObject({
  results: z
    .union([z.boolean(), z.array(z.string())], 'must be a list of tools, such as ["tool:*"]')
    .optional(),
  messages: z.boolean().optional(),
});

export const sessionsSection = z.strictObject({ idleSeconds: seconds.optional() });

export type MemoryEntry = Matching & { name: string; definition: string; when?: Condition } & (
    { kind: 'flag' } | { kind: 'values'; values: Formula } | { kind: 'keyed'; key: Formula; value: Formula }
  );

export interface MemoryRules {
  remember: Map<string, MemoryEntry>;
  rememberIndex: MatchIndex;
  /** The tools of `record.results`. */
  resultIndex: MatchIndex;
}

export function compileMemoryRules(
  section: Written[],
  { results = false }: z.infer<typeof recordSection>,
  compiler: RuleCompiler,
): MemoryRules {
  refuseRepeats(
    section.map(({ name }) => name),
    (index) => ['remember', index, 'name'],
  );
  const entries = section.map((entry, index) => compileEntry(entry, ['remember', index], compiler));
  const recorded = results === true ? ['tool:*'] : results || [];
  return {
    remember: new Map(entries.map((entry) => [entry.name, entry])),
    rememberIndex: new MatchIndex(entries),
    resultIndex: new MatchIndex([
      { name: 'results', ...compileTools(recorded, ['record', 'results'], compiler) },
    ]),
  };
}

/** What an entry holds is known in full only while this stays the same. */
export function memoryDefinitionOf({ match, when, values, key, value }: Written): string {
  return canonicalJson([[...new Set(match)].sort(), when, values, key, value]);
}

/** Why an expression cannot use a memory as it does, if it cannot. */
export function problemWithUse(
  { name, method }: MemoryUse,
  remember: MemoryRules['remember'],
): string | undefined {
  const [kind, quoted] = [remember.get(name)?.kind, JSON.stringify(name)];
  if (kind === undefined) {
    const known = remember.size === 0 ? 'has no entries' : `has ${[...remember.keys()].join(', ')}`;
    return `there is no memory ${quoted}. The policy's "remember" ${known}`;
  }
  if (method === 'get' && kind !== 'keyed')
    return `the memory ${quoted} has no "key" and "value", so session.get finds nothing in it. Use session.has`;
  if (method === 'holds' && kind === 'flag')
    return `the memory ${quoted} has only a name, and holds no values. Write session.has(${quoted})`;
  return undefined;
}

function compileEntry(written: Written, place: Place, compiler: RuleCompiler): MemoryEntry {
  const { name, match, when, values, key, value } = written;
  if (when !== undefined && (values ?? key ?? value) === undefined) {
    const problem =
      'an entry with only a name is set by every call that it matches. Add "values", such as [true]';
    throw badInputAt([...place, 'when'], problem);
  }
  const entry = {
    name,
    definition: memoryDefinitionOf(written),
    when: when === undefined ? undefined : compiler.condition([...place, 'when'], when, VARIABLES),
    ...compileTools(match, [...place, 'match'], compiler),
  };
  const formula = (field: string, source: string): Formula =>
    compiler.formula([...place, field], source, VARIABLES);
  if (key === undefined && value === undefined)
    return values === undefined
      ? { ...entry, kind: 'flag' }
      : { ...entry, kind: 'values', values: formula('values', values) };
  if (values !== undefined)
    throw badInputAt([...place, 'values'], 'an entry has either "values", or "key" and "value"');
  if (key === undefined)
    throw badInputAt([...place, 'value'], 'needs a "key". For a set of values, write "values"');
  if (value === undefined) throw badInputAt([...place, 'key'], 'needs a "value", such as result');
  return { ...entry, kind: 'keyed', key: formula('key', key), value: formula('value', value) };
}

function compileTools(written: string[], place: Place, compiler: RuleCompiler): Matching {
  const matching = compileMatch(written, place, compiler);
  const tree = written.findIndex((text) => !text.startsWith('tool:'));
  if (tree !== -1)
    throw badInputAt([...place, tree], 'must name tools: a patch is never claimed, and has no result');
  return matching;
}

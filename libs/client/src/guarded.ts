import type { CallContext, CallOptions, Tool } from './gate';

export type Guarded<Args, Result> = (args: Args, options?: CallOptions) => Promise<Result>;

export type Tools = Record<string, (args: never, context: CallContext) => unknown>;

export type GuardedTools<Given extends Tools> = {
  [Name in keyof Given]: Given[Name] extends (args: infer Args, context: CallContext) => infer Result
    ? Guarded<Args, Awaited<Result>>
    : never;
};

export function guardEach<Given extends Tools>(
  tools: Given,
  guard: (name: string, tool: Tool<object, unknown>) => unknown,
): GuardedTools<Given> {
  const guarded = Object.entries(tools).map(([name, tool]) => [
    name,
    guard(name, tool.bind(tools) as Tool<object, unknown>),
  ]);
  return Object.fromEntries(guarded) as GuardedTools<Given>;
}

// Under 2026-07-28 headers repeat parts of the body, for routers. Ours are made from the body that was judged.
import { isJsonObject, type Json } from '@docket/json';
import { CALL, memberAt, revisionOf, type Message } from './messages';

const BASE64 = /^=\?base64\?(.*)\?=$/s;
const MAX_TOOLS = 10_000;

interface Parameter {
  path: string[];
  header: string;
}

/** The values of the headers that a request must have. None, before that revision. */
export function mirroredIn(request: Message): Record<string, string> {
  const { method = '', params } = request;
  const revision = revisionOf(request);
  if (typeof revision !== 'string') return {};
  const name = params[nameField(method) ?? ''];
  return {
    'mcp-protocol-version': revision,
    'mcp-method': method,
    ...(typeof name === 'string' && { 'mcp-name': name }),
  };
}

function nameField(method: string): string | undefined {
  if (method === 'resources/read') return 'uri';
  if (/^tasks\/(get|update|cancel)$/.test(method)) return 'taskId';
  return /^(tools\/call|prompts\/get|events\/(poll|stream|(un)?subscribe))$/.test(method)
    ? 'name'
    : undefined;
}

export function decodeHeader(value: string): string {
  const [, encoded] = BASE64.exec(value) ?? [];
  return encoded === undefined ? value : Buffer.from(encoded, 'base64').toString();
}

function encodeHeader(value: string): string {
  const isPlain = /^[\t -~]+$/.test(value) && value === value.trim() && !BASE64.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** Learns from a server's lists which arguments it wants as headers too. */
export class MirroredHeaders {
  private readonly parameters = new Map<unknown, Parameter[]>();

  learn(tools: Json | undefined): void {
    for (const tool of Array.isArray(tools) ? tools : []) {
      const [name, found] = [memberAt(tool, 'name'), parametersIn(memberAt(tool, 'inputSchema'), [])];
      this.parameters.delete(name);
      if (found.length > 0 && this.parameters.size < MAX_TOOLS) this.parameters.set(name, found);
    }
  }

  for(request: Message): Record<string, string> {
    const { method, params } = request;
    const values = Object.entries(mirroredIn(request));
    const parameters = values.length > 0 && method === CALL ? this.parameters.get(params.name) : undefined;
    for (const { path, header } of parameters ?? []) {
      const value = memberAt(params.arguments, ...path);
      if (value !== undefined && typeof value !== 'object')
        values.push([`mcp-param-${header}`, String(value)]);
    }
    return Object.fromEntries(values.map(([name, value]) => [name, encodeHeader(value)]));
  }
}

function parametersIn(schema: Json | undefined, path: string[]): Parameter[] {
  const [header, properties] = [memberAt(schema, 'x-mcp-header'), memberAt(schema, 'properties')];
  if (typeof header === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(header)) return [{ path, header }];
  return Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([key, property]) =>
    parametersIn(property, [...path, key]),
  );
}

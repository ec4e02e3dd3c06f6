// Reads one schema with all that lies in it, and ties its references to their targets.
import { Refusal } from '@docket/events';
import { formatPointer, isJsonObject, nodeAt, type Json, type JsonObject } from '@docket/json';
import { resolve } from 'fast-uri';
import type { Subschema } from './evaluation';
import { refuse, type Site } from './keyword';
import { faultOf, KEYWORDS } from './vocabulary';

/** The root, or a schema with an `$id`. References within it start from there. */
interface Resource {
  uri: string;
  pointer: string;
  anchors: Map<string, Subschema>;
  dynamicAnchors: Map<string, Subschema>;
}

/** A refusal that already names its place. */
class Placed extends Refusal {}

export class SchemaDocument {
  readonly root: Subschema;
  /** Each schema that has keywords, as it was written. */
  readonly written: JsonObject[] = [];
  private readonly byPointer = new Map<string, Subschema>();
  private readonly resources = new Map<string, Resource>();
  private readonly links: (() => void)[] = [];

  /** Refuses a bad schema, naming the place. */
  constructor(schema: Json) {
    this.root = this.read(schema, '');
    for (const link of this.links) link();
  }

  private read(schema: Json, pointer: string, outer?: Resource): Subschema {
    return this.byPointer.get(pointer) ?? at(pointer, () => this.compile(schema, pointer, outer));
  }

  private compile(schema: Json, pointer: string, outer?: Resource): Subschema {
    const resource = this.resourceOf(nodeAt(schema, ['$id']), pointer, outer);
    const compiled: Subschema = {
      checks: [],
      asksForEvaluated: false,
      dynamicAnchors: resource.dynamicAnchors,
    };
    this.byPointer.set(pointer, compiled);
    if (schema === false) compiled.checks.push(() => 'is not allowed');
    if (typeof schema === 'boolean') return compiled;
    if (!isJsonObject(schema)) refuse('a schema must be an object, true or false');

    this.written.push(schema);
    const site: Site = {
      schema,
      child: (...steps) => {
        const path = steps.map(String);
        return this.read(nodeAt(schema, path) as Json, pointer + formatPointer(path), resource);
      },
      refer: (reference) => {
        let target = compiled;
        this.links.push(() => (target = at(pointer, () => this.targetOf(reference, resource))));
        return () => target;
      },
    };
    for (const [name, keyword] of KEYWORDS) {
      const argument = schema[name];
      const check =
        argument === undefined ? undefined : at(pointer, () => keyword.compile(argument, site), name);
      if (check) compiled.checks.push(check);
    }
    for (const name of Object.keys(schema)) {
      const fault = faultOf(name, schema, pointer === '');
      if (fault) refuse(fault);
    }
    compiled.asksForEvaluated = 'unevaluatedProperties' in schema || 'unevaluatedItems' in schema;
    addAnchors(resource, schema, compiled);
    return compiled;
  }

  private resourceOf(id: unknown, pointer: string, outer?: Resource): Resource {
    if (outer && typeof id !== 'string') return outer;
    const uri = typeof id === 'string' ? resolved(outer?.uri ?? '', id) : '';
    if (this.resources.has(uri)) refuse(`two schemas have the $id ${JSON.stringify(uri)}`);
    const resource: Resource = { uri, pointer, anchors: new Map(), dynamicAnchors: new Map() };
    this.resources.set(uri, resource);
    return resource;
  }

  private targetOf(reference: string, from: Resource): Subschema {
    const resource = this.resources.get(resolved(from.uri, reference));
    const quoted = JSON.stringify(reference);
    if (!resource) refuse(`the reference ${quoted} leads outside this schema; copy its target into $defs`);
    const fragment = decodeURIComponent(reference.replace(/^[^#]*#?/, ''));
    const isPointer = fragment === '' || fragment.startsWith('/');
    const target = isPointer
      ? this.byPointer.get(resource.pointer + fragment)
      : resource.anchors.get(fragment);
    return target ?? refuse(`the reference ${quoted} names no schema`);
  }
}

function addAnchors(resource: Resource, { $anchor, $dynamicAnchor }: JsonObject, schema: Subschema): void {
  for (const name of new Set([$anchor, $dynamicAnchor])) {
    if (typeof name !== 'string') continue;
    if (resource.anchors.has(name)) refuse(`two schemas have the anchor ${name}`);
    resource.anchors.set(name, schema);
  }
  if (typeof $dynamicAnchor === 'string') resource.dynamicAnchors.set($dynamicAnchor, schema);
}

/** The resource that a reference names, without its fragment. */
function resolved(base: string, reference: string): string {
  const [address = ''] = reference.split('#', 1);
  return address === '' ? base : resolve(base, address);
}

/** The libraries that read URIs and patterns throw errors of their own, and each is the schema's fault. */
function at<T>(pointer: string, read: () => T, keyword?: string): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Placed) throw error;
    const problem = `${keyword ? `${keyword}: ` : ''}${(error as Error).message}`;
    throw new Placed('BAD_INPUT', `bad schema: ${problem}${pointer ? ` (at #${pointer})` : ''}`);
  }
}

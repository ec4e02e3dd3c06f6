import {
  DeniedError,
  DocketError,
  type DocketClient,
  type DocketSession,
  type GrantConnection,
  type TreeView,
} from '@docket/client';
import { z } from 'zod';
import { describeError } from '../calls';
import type { CallOptions } from './waiting-call';

const READ =
  'query ($tree: ID!, $path: String) { tree(name: $tree, path: $path) { name version exists value } }';
const GRANTS = `query ($after: String) {
  grants(first: 200, after: $after) { nodes { to effect access resource when } pageInfo { hasNextPage endCursor } }
}`;

/** Under the minute after which many clients give up on a call. */
const WAIT_SECONDS = { usual: 30, most: 55 };

export type TreeAccess = Pick<DocketClient, 'request' | 'tree'> & Pick<DocketSession, 'propose'>;

export interface TreeTool {
  name: string;
  description: string;
  input: z.ZodType;
  isReadOnly: boolean;
  /** Gives what the model is to read, or throws what it is to be told. */
  run(docket: TreeAccess, args: unknown, options: CallOptions): Promise<unknown>;
}

function define<Args>(
  tool: Omit<TreeTool, 'input' | 'run'> & { input: z.ZodType<Args> },
  run: (docket: TreeAccess, args: Args, options: CallOptions) => Promise<unknown>,
): TreeTool {
  return {
    ...tool,
    async run(docket, args, options) {
      const { error } = tool.input.safeParse(args);
      if (error) throw new Error(`The arguments do not fit.\n${z.prettifyError(error)}`);
      // As sent: the parser's copy would drop a key named __proto__.
      return run(docket, args as Args, options);
    },
  };
}

const tree = z.string().describe("The tree's name");
const path = z.string().optional().describe('A JSON Pointer; the whole tree if left out');
const operation = z.looseObject({
  op: z.enum(['add', 'remove', 'replace', 'move', 'copy', 'test']),
  path: z.string().describe('A JSON Pointer, such as /invoices/7/status'),
  from: z.string().optional().describe('For move and copy'),
  value: z.unknown().optional().describe('For add, replace and test: any JSON value'),
});

const listGrants = define(
  {
    name: 'list_grants',
    description:
      'Lists the trees, and the parts of them, that you may or may not read and change. A resource is tree:NAME/json/pointer and covers all beneath it. A DENY wins.',
    input: z.strictObject({}),
    isReadOnly: true,
  },
  async (docket, _, { signal }) => {
    const found = [];
    for (let after: unknown, more = true; more;) {
      const { grants } = await docket.request<{ grants: GrantConnection }>(GRANTS, { after }, { signal });
      found.push(...grants.nodes.filter(({ resource }) => resource.startsWith('tree:')));
      ({ endCursor: after, hasNextPage: more } = grants.pageInfo);
    }
    return found;
  },
);

const readTree = define(
  {
    name: 'read_tree',
    description:
      "Reads a shared JSON document, or a part of it, with the tree's version. What you may not read is left out.",
    input: z.strictObject({ tree, path }),
    isReadOnly: true,
  },
  async (docket, args, { signal }) => {
    const { tree: view } = await docket.request<{ tree?: TreeView }>(READ, args, { signal });
    if (view?.name !== args.tree)
      throw new Error(`There is no tree ${JSON.stringify(args.tree)} that you may read.`);
    return view;
  },
);

const readSchema = define(
  {
    name: 'read_schema',
    description:
      'Gives the JSON Schemas and the invariants that a patch must keep, for where you may write. Read it before you patch. In "at", * stands for any key.',
    input: z.strictObject({ tree, path }),
    isReadOnly: true,
  },
  (docket, args, { signal }) => docket.tree(args.tree).rules(args.path, { signal }),
);

const waitForChange = define(
  {
    name: 'wait_for_change',
    description:
      'Waits until what you may read at a path changes, and gives each change as a JSON Patch whose pointers start at that path. To miss nothing, call it again with the "after" that it gives. No changes means that the time ran out.',
    input: z.strictObject({
      tree,
      path,
      after: z
        .int()
        .nonnegative()
        .optional()
        .describe(
          'The version that read_tree gave, or the "after" of the last wait. From now on if left out',
        ),
      seconds: z
        .number()
        .min(0)
        .max(WAIT_SECONDS.most)
        .optional()
        .describe(`How long to wait; ${WAIT_SECONDS.usual} if left out`),
    }),
    isReadOnly: true,
  },
  async (docket, { tree, path, after, seconds = WAIT_SECONDS.usual }, { signal, onIdle }) => {
    const waitMs = Math.round(seconds * 1000);
    // What is there already is given even to a client that has closed its input.
    let page = await docket.tree(tree).changes(path, { after, signal });
    if (page.nodes.length === 0 && waitMs > 0) {
      onIdle();
      page = await docket.tree(tree).changes(path, { after: page.position, waitMs, signal });
    }
    const changes = page.nodes.map(({ version, reset, patch }) => ({
      version,
      patch,
      ...(reset && { reset }),
    }));
    return { changes, after: page.position };
  },
);

const patchTree = define(
  {
    name: 'patch_tree',
    description:
      'Proposes a JSON Patch (RFC 6902) to a shared JSON document, and waits for the decision. An approved patch has been applied in full; a denied one changes nothing.',
    input: z.strictObject({
      tree,
      patch: z.array(operation),
      baseVersion: z
        .int()
        .nonnegative()
        .optional()
        .describe('Denies the patch unless the tree is still at this version'),
      justification: z.string().optional().describe('Why you want this, for the record'),
      reference: z
        .string()
        .optional()
        .describe('What people will search for, such as an invoice or a ticket'),
    }),
    isReadOnly: false,
  },
  async (docket, args, options) => {
    const decision = await docket.propose(args, options).catch((error: unknown) => {
      if (error instanceof DocketError && error.code !== 'UNAVAILABLE') throw error;
      throw new Error(
        `${describeError(error)} The patch may have been applied, so read the tree before you try again.`,
      );
    });
    if (decision.status !== 'APPROVED') throw new DeniedError(decision);
    return { proposal: decision.id, status: decision.status };
  },
);

export const TREE_TOOLS = [listGrants, readTree, readSchema, waitForChange, patchTree];

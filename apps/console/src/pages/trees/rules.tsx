import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Badge, Card, clip, JsonView, Loaded, Prose, rowsToUnfold } from '../../ui';

const RULES = graphql(`
  query NodeRules($tree: ID!, $path: String!) {
    treeRules(tree: $tree, path: $path) { schemas { at schema message } invariants { name at message expr } }
  }
`);

export function NodeRules({ tree, path }: { tree: string; path: string }): ReactNode {
  return (
    <Card
      title="What must hold"
      description="The schemas and invariants at this node, above it and beneath it."
      actions={<Link to="/permissions/policy">Policy</Link>}
    >
      <Loaded query={useApi(RULES, { tree, path })} rows={2}>
        {({ treeRules: { schemas, invariants } }) => (
          <ul className="lines node-rules">
            {invariants.map(({ name, at, message, expr }) => (
              <li key={name}>
                <div>
                  <Badge>Invariant</Badge> <strong>{clip(name)}</strong> <At pattern={at} />
                </div>
                {message && <Prose text={message} />}
                <code className="muted">
                  <Prose text={expr ?? ''} />
                </code>
              </li>
            ))}
            {schemas.map(({ at, schema, message }) => (
              <li key={at}>
                <div>
                  <Badge>Schema</Badge> <At pattern={at} />
                </div>
                {message && <Prose text={message} />}
                <JsonView
                  label={`The schema at ${at || 'the root'}`}
                  value={schema}
                  rows={rowsToUnfold(schema, 12)}
                />
              </li>
            ))}
            {schemas.length + invariants.length === 0 && (
              <li className="muted">No schema or invariant applies here, so any value fits.</li>
            )}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function At({ pattern }: { pattern: string }): ReactNode {
  return pattern === '' ? (
    'on the whole tree'
  ) : (
    <>
      at <code>{clip(pattern, 300)}</code>
    </>
  );
}

import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { nodeAddress } from '../../domain/trees';
import { useSession } from '../../session/session';
import { Badge, Card, DataTable, Empty, Loaded, Page } from '../../ui';
import { NewTreeButton } from '../permissions/tree-form';
import { FREEZE, FrozenBy } from './freeze';

const TREES = graphql(`query Trees { treeNames frozenTrees { name freeze { ...Freeze } } }`, [FREEZE]);

export function TreeList(): ReactNode {
  const { can } = useSession();
  return (
    <Page
      title="Trees"
      description="A tree is a document that agents share. Open one to see what it holds, who changed it and who may."
      actions={can('operate') && <NewTreeButton />}
    >
      <Card flush>
        <Loaded query={useApi(TREES, {})}>
          {({ treeNames, frozenTrees }) => (
            <DataTable
              label="Trees"
              rows={treeNames}
              rowKey={(name) => name}
              href={(name) => nodeAddress(name)}
              empty={<Empty title="No trees yet">An operator creates one here, or a manifest does.</Empty>}
              columns={[
                { header: 'Tree', width: '30%', cell: (name) => <Link to={nodeAddress(name)}>{name}</Link> },
                {
                  header: 'Status',
                  cell(name) {
                    const freeze = frozenTrees.find((each) => each.name === name)?.freeze;
                    if (!freeze) return <span className="muted">Takes patches</span>;
                    return (
                      <>
                        <Badge tone="warn">Frozen</Badge> <FrozenBy freeze={freeze} />
                      </>
                    );
                  },
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

import { Button, Tabs, TextInput } from '@mantine/core';
import { Fragment, useState, type FormEvent, type ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { formatPointer, parsePointer } from '../../../../../libs/json/src/pointer';
import { useApi } from '../../api/hooks';
import { activityPath } from '../../domain/activity';
import { nodeAddress } from '../../domain/trees';
import { useSession } from '../../session/session';
import { Badge, Card, clip, Columns, Empty, JsonView, Loaded, Loading, Page, useUrlState } from '../../ui';
import { Holders } from '../permissions/holders';
import { resourceToAsk } from '../permissions/place';
import { TreeBrowser } from '../permissions/tree-browser';
import { FreezeButton, FrozenNotice } from './freeze';
import { NodeHistory } from './history';
import { MoveButton } from './move';
import { NODE, pointerProblem, type NodeValue } from './node';
import { RepairButton } from './repair';
import { NodeRules } from './rules';

const BACK = { to: '/trees', label: 'Trees' };
const VIEWS = { history: 'History', writers: 'Who can write', rules: 'What must hold' };

export function NodePage(): ReactNode {
  const { tree = '' } = useParams();
  const [{ path = '', view: named = '' }, setUrl] = useUrlState('path', 'view');
  const view = Object.hasOwn(VIEWS, named) ? named : 'history';
  const { can } = useSession();
  const navigate = useNavigate();
  const isPointer = parsePointer(path) !== undefined;
  const query = useApi(NODE, { tree, path: isPointer ? path : '' }, { keepPrevious: true });
  if (!query.data?.treeNode) {
    return (
      <Page title={clip(tree, 60)} back={BACK}>
        <Loaded query={query}>{() => <Empty title="There is no such tree" />}</Loaded>
      </Page>
    );
  }
  // The browser stays open while another node loads, but the last node's value must not pass for its value.
  const node = query.isPlaceholderData ? undefined : query.data.treeNode;
  const freeze = query.data.frozenTrees.find(({ name }) => name === tree)?.freeze;
  const choose = (chosen: string): void => void navigate(nodeAddress(tree, chosen, named));
  return (
    <Page
      title={tree}
      back={BACK}
      badges={freeze && <Badge tone="warn">Frozen</Badge>}
      actions={
        <>
          <Link to={activityPath({ subject: `tree:${tree}` })}>Its activity</Link>
          {can('operate') && <FreezeButton tree={tree} freeze={freeze} />}
        </>
      }
    >
      {freeze && <FrozenNotice freeze={freeze} />}
      <Columns layout="narrow-wide">
        <Card title="Browse">
          <div className="places">
            <ul aria-label="Nodes">
              <TreeBrowser
                key={tree}
                tree={tree}
                at={undefined}
                isLive
                place={{ tree, path }}
                onChoose={(place) => 'path' in place && choose(place.path)}
              />
            </ul>
          </div>
          <GoTo onChoose={choose} />
        </Card>
        {isPointer ? (
          <div key={`${tree} ${path}`} className="stack">
            <Card
              title={<Crumbs tree={tree} path={path} />}
              actions={
                node &&
                can('operate') && (
                  <>
                    <RepairButton tree={tree} path={path} node={node} />
                    {node.exists && path !== '' && <MoveButton tree={tree} from={path} />}
                  </>
                )
              }
            >
              <Loaded query={query}>{() => (node ? <Value node={node} /> : <Loading />)}</Loaded>
            </Card>
            <Tabs
              value={view}
              onChange={(name) => setUrl({ view: name === 'history' ? null : name })}
              keepMounted={false}
            >
              <Tabs.List mb="md">
                {Object.entries(VIEWS).map(([name, label]) => (
                  <Tabs.Tab key={name} value={name}>
                    {label}
                  </Tabs.Tab>
                ))}
              </Tabs.List>
              <Tabs.Panel value="history" className="stack">
                <NodeHistory tree={tree} path={path} />
              </Tabs.Panel>
              <Tabs.Panel value="writers">
                <Holders kind="write" resource={resourceToAsk({ tree, path })} at={undefined} />
              </Tabs.Panel>
              <Tabs.Panel value="rules">
                <NodeRules tree={tree} path={path} />
              </Tabs.Panel>
            </Tabs>
          </div>
        ) : (
          <Card>
            <Empty title="This address names no node">{pointerProblem(path)}</Empty>
          </Card>
        )}
      </Columns>
    </Page>
  );
}

function Crumbs({ tree, path }: { tree: string; path: string }): ReactNode {
  const keys = parsePointer(path) ?? [];
  return (
    <code className="crumbs">
      {[tree, ...keys].map((key, depth) => {
        const name = <bdi>{depth === 0 ? key : clip(formatPointer([key]).slice(1), 80) || '""'}</bdi>;
        return (
          <Fragment key={depth}>
            {depth > 0 && '/'}
            {depth === keys.length ? (
              name
            ) : (
              <Link to={nodeAddress(tree, formatPointer(keys.slice(0, depth)))}>{name}</Link>
            )}
          </Fragment>
        );
      })}
    </code>
  );
}

function Value({ node: { exists, tooLarge, value } }: { node: NodeValue }): ReactNode {
  if (!exists) return <p className="muted">Nothing is here now. The history says if something once was.</p>;
  if (tooLarge) return <p className="muted">This is too large to show whole. Browse to a part of it.</p>;
  return <JsonView label="Value" value={value} />;
}

function GoTo({ onChoose }: { onChoose: (path: string) => void }): ReactNode {
  const [text, setText] = useState('');
  const [error, setError] = useState<string>();
  const go = (event: FormEvent): void => {
    event.preventDefault();
    const problem = pointerProblem(text);
    setError(problem);
    if (!problem) onChoose(text);
  };
  return (
    <form className="go-to" onSubmit={go}>
      <TextInput
        aria-label="Go to a path"
        placeholder="/path/to/a/node"
        value={text}
        error={error}
        onChange={({ target }) => setText(target.value)}
      />
      <Button type="submit" variant="default">
        Go
      </Button>
    </form>
  );
}

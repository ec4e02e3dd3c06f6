// The server lists one level and one page at a time, so the size of a tree does not matter.
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { clip, Loaded, plural } from '../../ui';
import type { Moment } from './moment';
import { childPath, type Place } from './place';

const MEMBERS = graphql(`
  query TreeMembers($tree: ID!, $path: String!, $at: At, $after: String) {
    treeMembers(name: $tree, path: $path, at: $at, first: 100, after: $after) {
      nodes { key kind size preview }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

type Member = ResultOf<typeof MEMBERS>['treeMembers']['nodes'][number];

interface BrowserProps {
  tree: string;
  at: Moment;
  place: Place;
  onChoose: (place: Place) => void;
  /** Where values are changed, and not only chosen. */
  isLive?: boolean;
}

export function TreeBrowser(props: BrowserProps): ReactNode {
  return <Node {...props} path="" />;
}

/** The root has no `member`. */
function Node({ member, ...props }: BrowserProps & { path: string; member?: Member }): ReactNode {
  const { tree, path, place, onChoose } = props;
  const chosenPath = 'tree' in place && place.tree === tree ? place.path : undefined;
  const leadsToChosen = chosenPath !== undefined && `${chosenPath}/`.startsWith(`${path}/`);
  const [isOpen, setOpen] = useState(leadsToChosen);
  const [led, setLed] = useState(leadsToChosen);
  if (led !== leadsToChosen) {
    setLed(leadsToChosen);
    if (leadsToChosen) setOpen(true);
  }
  const name = member ? clip(member.key) || '""' : tree;
  const isBranch = !member || member.size > 0;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <li>
      <div className="node" data-chosen={chosenPath === path || undefined}>
        {isBranch ? (
          <button
            type="button"
            className="node-icon"
            aria-label={`Members of ${name}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <Chevron size={14} aria-hidden />
          </button>
        ) : (
          <span className="node-icon" />
        )}
        <button
          type="button"
          className="node-name"
          aria-current={chosenPath === path || undefined}
          onClick={() => onChoose({ tree, path })}
        >
          <bdi>{name}</bdi> {member && <bdi className="muted">{summaryOf(member)}</bdi>}
        </button>
      </div>
      {isBranch && isOpen && <Members {...props} />}
    </li>
  );
}

/** As a rule not live: a row should not move while it is being chosen. Opening a node again lists it afresh. */
function Members({ after, ...props }: BrowserProps & { path: string; after?: string | null }): ReactNode {
  const { tree, path, at, isLive = false } = props;
  const query = useApi(MEMBERS, { tree, path, at, after }, { live: isLive });
  const [showsMore, setShowsMore] = useState(false);
  const pageInfo = query.data?.treeMembers.pageInfo;
  return (
    <>
      <div className="members">
        <Loaded query={query} rows={2}>
          {({ treeMembers: { nodes } }) => (
            <ul>
              {nodes.map((member) => (
                <Node key={member.key} {...props} path={childPath(path, member.key)} member={member} />
              ))}
              {nodes.length === 0 && <li className="muted members-note">No members</li>}
            </ul>
          )}
        </Loaded>
        {pageInfo?.hasNextPage && !showsMore && (
          <button type="button" className="link-button members-note" onClick={() => setShowsMore(true)}>
            Show more
          </button>
        )}
      </div>
      {pageInfo?.hasNextPage && showsMore && <Members {...props} after={pageInfo.endCursor} />}
    </>
  );
}

function summaryOf({ kind, size, preview }: Member): string {
  return kind === 'VALUE' ? clip(preview ?? '', 210) : plural(size, kind === 'ARRAY' ? 'item' : 'field');
}

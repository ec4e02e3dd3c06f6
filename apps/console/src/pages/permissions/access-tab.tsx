import { Button, TextInput } from '@mantine/core';
import { Wrench } from 'lucide-react';
import { useState, type FormEvent, type ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Card, clip, Columns, Empty, Loaded } from '../../ui';
import { PlaceAccess } from './holders';
import { useMoment } from './moment';
import { parsePlace, type Place } from './place';
import { TreeBrowser } from './tree-browser';
import { usePlace } from './use-place';

const PLACES = graphql(`
  query Places($at: At) {
    treeNames(at: $at)
    grants(resource: "tool:*", at: $at, first: 200) { nodes { resource } }
  }
`);

export function AccessTab(): ReactNode {
  const at = useMoment();
  const [chosen, choose] = usePlace();
  return (
    <Loaded query={useApi(PLACES, { at }, { live: !at })}>
      {({ treeNames, grants }) => {
        const tools = [...new Set(grants.nodes.map(({ resource }) => resource.slice('tool:'.length)))].sort();
        const places: Place[] = [
          ...treeNames.map((tree) => ({ tree, path: '' })),
          ...tools.map((tool) => ({ tool })),
        ];
        const place = chosen ?? places[0];
        if (!place) {
          return (
            <Card>
              <Empty title={at ? 'There were no trees or tools yet' : 'No trees or tools yet'}>
                Nothing is allowed by default. A tool shows here once a grant names it, and a tree once it is
                created.
              </Empty>
            </Card>
          );
        }
        return (
          <Columns layout="narrow-wide">
            <Card
              title="Trees and tools"
              description="A tree is a document that agents share. Choose a part of one, or a tool, to see who can reach it."
            >
              <div className="places">
                <ul aria-label="Trees">
                  {treeNames.map((tree) => (
                    <TreeBrowser key={tree} tree={tree} at={at} place={place} onChoose={choose} />
                  ))}
                </ul>
                <ul aria-label="Tools that grants name">
                  {tools.map((tool) => (
                    <li
                      key={tool}
                      className="node"
                      data-chosen={('tool' in place && place.tool === tool) || undefined}
                    >
                      <span className="node-icon">
                        <Wrench size={13} aria-hidden />
                      </span>
                      <button type="button" className="node-name" onClick={() => choose({ tool })}>
                        {clip(tool)}
                      </button>
                    </li>
                  ))}
                </ul>
              </div>
              <GoTo onChoose={choose} />
            </Card>
            <PlaceAccess place={place} at={at} />
          </Columns>
        );
      }}
    </Loaded>
  );
}

function GoTo({ onChoose }: { onChoose: (place: Place) => void }): ReactNode {
  const [text, setText] = useState('');
  const [error, setError] = useState<string>();
  const go = (event: FormEvent): void => {
    event.preventDefault();
    const place = parsePlace(text);
    setError(place ? undefined : 'Write tree:NAME/path or tool:NAME.');
    if (place) onChoose(place);
  };
  return (
    <form className="go-to" onSubmit={go}>
      <TextInput
        aria-label="Go to a path or a tool"
        placeholder="tree:NAME/path or tool:NAME"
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

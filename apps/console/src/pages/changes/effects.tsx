// What a change that waits would do to the past: the decisions that it would flip, or the places that it would erase.
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useTask } from '../../api/hooks';
import { useSession } from '../../session/session';
import { Card, Failure } from '../../ui';
import { FlipPreview } from '../permissions/flips';
import { tryErasure } from '../reports/erasure';
import { ErasureNames } from '../reports/erasure-person';
import { ErasurePlaces, ErasureTexts } from '../reports/erasure-places';
import type { Request } from './request-query';

const REPLAYED = ['PolicySet', 'GrantIssued', 'GrantEnded'];
const NOT_REPLAYED = ['PrincipalUpdated', 'ModeSet', 'RuntimeSet', 'CardSet', 'CardRemoved'];

export function Effects({ request }: { request: Request }): ReactNode {
  const { id, command, changes } = request;
  if (command === 'erase') return <Findings request={request} />;
  const has = (types: string[]): boolean => changes.some(({ type }) => types.includes(type));
  // Past patches name the place from which a node would move, so every one would seem to flip.
  const isReplayed = has(REPLAYED) && command !== 'moveNode';
  return (
    (isReplayed || has(NOT_REPLAYED)) && (
      <Card>
        {isReplayed && <FlipPreview title="Past decisions that it would flip" whatIf={{ change: id }} />}
        {has(NOT_REPLAYED) && (
          <p className="flips-caveat">
            A change to an agent or a person cannot be tried on past decisions, so it may flip some that are
            not shown.
          </p>
        )}
      </Card>
    )
  );
}

/** A dry run reads the whole ledger, so it waits to be asked for. */
function Findings({ request }: { request: Request }): ReactNode {
  const [texts, onBehalfOf, records] = [request.texts ?? [], request.onBehalfOf ?? [], request.records ?? []];
  const canErase = useSession().can('administer');
  const secrets = texts.length + onBehalfOf.length + records.length === 0;
  const asked = { texts, onBehalfOf, records, secrets };
  const dryRun = useTask(() => tryErasure(asked));
  const found = dryRun.data;
  if (!found) {
    return (
      <Card
        title="Where it would erase"
        description={
          canErase ? 'A dry run lists each place, and changes nothing.' : 'Only an admin can list each place.'
        }
      >
        <Failure error={dryRun.error} />
        {canErase && (
          <div>
            <Button variant="default" loading={dryRun.isPending} onClick={() => dryRun.mutate()}>
              Dry run
            </Button>
          </div>
        )}
      </Card>
    );
  }
  return (
    <>
      {!secrets && (
        <p className="muted">These counts include this request, which holds the texts until it is decided.</p>
      )}
      <ErasureNames found={found} asked={asked} />
      {texts.length > 0 && <ErasureTexts found={found.texts} typed={texts} />}
      <ErasurePlaces title="Would be erased" places={found.places} total={found.placeCount} />
      {found.keptCount > 0 && (
        <ErasurePlaces title="Would stay" places={found.kept} total={found.keptCount} />
      )}
    </>
  );
}

import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { save } from '../../api/download';
import { graphql } from '../../api/graphql';
import { useTask } from '../../api/hooks';
import { replay, type ReplayFindings } from '../../api/replay';
import { request } from '../../api/request';
import { EvidenceButton } from '../../domain/evidence';
import { checkCheckpoint } from '../../domain/proof';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import { Badge, Card, count, Facts, Failure, Loaded, percent, plural, Time } from '../../ui';

const LEDGER = graphql(`query Ledger { checkpoint { size note verifierKey } lease { observer expiresAt } }`);

const SIGNATURES = {
  holds: <Badge tone="good">Signature checked in this browser</Badge>,
  fails: <Badge tone="bad">Its signature does not hold</Badge>,
  unsupported: <Badge>This browser cannot check its signature</Badge>,
};

export function Integrity(): ReactNode {
  const { can, workspace } = useSession();
  const query = useQuery({
    queryKey: ['ledger'],
    meta: { live: true },
    async queryFn() {
      const ledger = await request(LEDGER, {});
      return { ...ledger, check: await checkCheckpoint(ledger.checkpoint) };
    },
  });
  const [share, setShare] = useState<number>();
  const replaying = useTask(() =>
    replay({}, ({ done, total }) => setShare(total ? done / total : undefined)),
  );
  return (
    <Card title="Is the record intact?">
      <Loaded query={query} rows={3}>
        {({ checkpoint, check, lease }) => (
          <>
            <Facts
              items={{
                Recorded: plural(checkpoint.size, 'event'),
                Signed: SIGNATURES[check],
                'Watched by': lease && (
                  <>
                    <Who id={lease.observer} />. Docket halts unless it reports again by{' '}
                    <Time value={lease.expiresAt} />
                  </>
                ),
                'Decided again': replaying.isPending
                  ? `Running${share === undefined ? '' : `: ${percent(share)}`}`
                  : replaying.data && <Replayed findings={replaying.data} />,
              }}
            />
            <Failure error={replaying.error} />
            <div className="row">
              {can('investigate') && (
                <Button
                  variant="default"
                  size="xs"
                  loading={replaying.isPending}
                  onClick={() => replaying.mutate()}
                >
                  Replay history
                </Button>
              )}
              <Button
                variant="default"
                size="xs"
                onClick={() =>
                  save(`${workspace.name}-${checkpoint.size}.checkpoint`, new Blob([checkpoint.note]))
                }
              >
                Save checkpoint
              </Button>
              {can('investigate') && <EvidenceButton size="xs" of={{}} />}
            </div>
            <p className="muted small">
              {can('investigate') && 'A replay decides everything again, and compares the answers. '}A
              checkpoint is the server's signature on the record so far. Keep one elsewhere, and{' '}
              <code>docket verify</code> can later prove that nothing before it was rewritten.
            </p>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Replayed({ findings }: { findings: ReplayFindings }): ReactNode {
  const {
    decisions,
    matched,
    diverged,
    divergedInputs,
    unapprovedInputs,
    firstDivergedInputs,
    erased,
    earlierRules,
    ambiguousTimeZone,
    differences,
  } = findings;
  const isClean = diverged + divergedInputs === 0;
  return (
    <div role="status">
      <Badge tone={isClean ? 'good' : 'bad'}>
        {count(matched)} of {plural(decisions, 'decision')} match
      </Badge>
      {erased > 0 && <div>{count(erased)} rest on erased content.</div>}
      {earlierRules > 0 && (
        <div>{count(earlierRules)} were made, and replayed, under an earlier version of the rules.</div>
      )}
      {ambiguousTimeZone > 0 && (
        <div>
          {count(ambiguousTimeZone)} rest on a time zone, which that version read in several ways. Any is
          accepted.
        </div>
      )}
      {divergedInputs > 0 && (
        <div>
          {plural(divergedInputs, 'other event')} came out differently, beginning with event{' '}
          {firstDivergedInputs[0]}.
        </div>
      )}
      {unapprovedInputs > 0 && (
        <div>{plural(unapprovedInputs, 'change')} lacked the approvals that change control asks for.</div>
      )}
      <div className="row">
        {differences.nodes.slice(0, 10).map(({ proposal: { id } }) => (
          <Link key={id} to={`/decisions/${id}`}>
            Proposal {id}
          </Link>
        ))}
      </div>
    </div>
  );
}

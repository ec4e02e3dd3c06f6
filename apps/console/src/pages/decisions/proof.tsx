import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { request } from '../../api/request';
import { EvidenceButton } from '../../domain/evidence';
import { checkInclusion } from '../../domain/proof';
import { useSession } from '../../session/session';
import { Badge, Card, count, Facts, Loaded } from '../../ui';
import { eventOf, type ProposalDetails } from './details-query';

const PROOF = graphql(`
  query ProofOfEvent($position: Position!) {
    inclusionProof(position: $position) { leaf leafHash proof checkpoint { size note verifierKey } }
  }
`);

const RESULTS = {
  holds: <Badge tone="good">Checked in this browser</Badge>,
  fails: <Badge tone="bad">The proof does not hold</Badge>,
  unsupported: <Badge>This browser cannot check it</Badge>,
};

export function Proof({ proposal }: { proposal: ProposalDetails }): ReactNode {
  const { can } = useSession();
  const position = eventOf(proposal, 'ProposalDecided')?.position ?? proposal.position;
  const query = useQuery({
    queryKey: ['proof', position],
    async queryFn() {
      const { inclusionProof } = await request(PROOF, { position });
      return { ...inclusionProof, check: await checkInclusion({ ...inclusionProof, position }) };
    },
  });
  return (
    <Card title="Proof">
      <Loaded query={query} rows={3}>
        {({ check, leafHash, checkpoint }) => (
          <>
            <div>{RESULTS[check]}</div>
            {check === 'holds' && (
              <p className="muted">
                This record is among the {count(checkpoint.size)} that the server has signed for. It cannot be
                changed without breaking that signature.
              </p>
            )}
            <details>
              <summary className="small">What was checked</summary>
              <Facts
                items={{
                  Event: position,
                  'Its hash': <code>{leafHash}</code>,
                  "The server's key": <code>{checkpoint.verifierKey}</code>,
                }}
              />
            </details>
          </>
        )}
      </Loaded>
      {can('investigate') && (
        <div className="row">
          <EvidenceButton size="xs" of={{ proposal: proposal.id }} />
        </div>
      )}
    </Card>
  );
}

import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { fieldOf, listIn, textIn } from '../../domain/event-fields';
import { Who } from '../../domain/who';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { JsonField, readJson } from '../../forms/json-field';
import { useSession } from '../../session/session';
import { Card, Facts, JsonView, Loaded, Prose, Time } from '../../ui';

const CARD = graphql(
  `query CardOf($agent: ID!) { principal(id: $agent) { version } card(agent: $agent) { setBy setAt expiresAt bounded escalated forbidden document } }`,
);
const SET = graphql(
  `mutation SetCard($agent: ID!, $card: JSON!, $reason: String!, $version: Position!) { setCard(agent: $agent, card: $card, reason: $reason, expectedVersion: $version) { position } }`,
);
const REMOVE = graphql(
  `mutation RemoveCard($agent: ID!, $reason: String!, $version: Position!) { removeCard(agent: $agent, reason: $reason, expectedVersion: $version) { position } }`,
);

export function AlignmentCard({ agent }: { agent: string }): ReactNode {
  const { can } = useSession();
  const query = useApi(CARD, { agent });
  const [isShown, setShown] = useState(false);
  const held = query.data?.card;
  const version = query.data?.principal?.version ?? 0;
  const tools = (names: string[]): ReactNode =>
    names.length > 0 && (
      <code>
        <Prose text={names.join(', ')} />
      </code>
    );
  const actions = can('operate') && query.data && (
    <>
      <DialogButton size="xs" dialog={() => setCardDialog(agent, version, held)}>
        {held ? 'Replace card' : 'Set a card'}
      </DialogButton>
      {held && (
        <DialogButton size="xs" dialog={() => removeCardDialog(agent, version)}>
          Remove card
        </DialogButton>
      )}
    </>
  );
  return (
    <Card title="Alignment card" actions={actions}>
      <Loaded query={query} rows={2}>
        {({ card }) =>
          card ? (
            <>
              <Facts
                items={{
                  'May call, given a grant': tools(card.bounded),
                  'Only with a review': tools(card.escalated),
                  'May never call': tools(card.forbidden),
                  ...limitsIn(card.document),
                  Set: (
                    <>
                      By <Who id={card.setBy} /> on <Time value={card.setAt} />
                    </>
                  ),
                  Expires: card.expiresAt && <Time value={card.expiresAt} />,
                }}
              />
              {card.document !== null && (
                <button
                  type="button"
                  className="link-button small"
                  aria-expanded={isShown}
                  onClick={() => setShown(!isShown)}
                >
                  The card as sent
                </button>
              )}
              {isShown && <JsonView label="The card" value={card.document} />}
            </>
          ) : (
            <p className="muted">It has none, so its grants alone say which tools it may call.</p>
          )
        }
      </Loaded>
    </Card>
  );
}

function setCardDialog(
  agent: string,
  version: number,
  held: ResultOf<typeof CARD>['card'] | undefined,
): Dialog {
  return dialog({
    id: `set card of ${agent}`,
    title: `Set the card of ${agent}`,
    description:
      'From then on it may call only the tools that the card lists, within its triggers and its limit on value.',
    needsApproval: true,
    confirm: 'Set card',
    size: 'lg',
    quotesContent: Boolean(held),
    initial: { card: held?.document ? JSON.stringify(held.document, null, 2) : '' },
    fields: (form) => (
      <JsonField
        form={form}
        name="card"
        label="The card, as JSON of the Agent Alignment Protocol"
        rows={12}
        example={exampleCard(agent)}
        data-autofocus
      />
    ),
    submit: ({ card, reason }, send) => send(SET, { agent, card: readJson(card), reason, version }),
  });
}

function exampleCard(agent: string): object {
  return {
    card_version: 'unified/2026-04-26',
    card_id: `${agent}-1`,
    agent_id: agent,
    issued_at: new Date().toISOString(),
    principal: { type: 'human', relationship: 'delegated_authority' },
    values: { declared: ['honesty'] },
    autonomy: {
      bounded_actions: ['search_invoices', 'pay_invoice'],
      forbidden_actions: ['delete_invoice'],
      escalation_triggers: [{ condition: 'amount > 1000', action: 'escalate', reason: 'A large payment' }],
    },
    audit: { retention_days: 365, queryable: false },
  };
}

function removeCardDialog(agent: string, version: number): Dialog {
  return dialog({
    id: `remove card of ${agent}`,
    title: `Remove the card of ${agent}?`,
    description: 'It is then bound by its grants alone.',
    needsApproval: true,
    confirm: 'Remove card',
    danger: true,
    submit: ({ reason }, send) => send(REMOVE, { agent, reason, version }),
  });
}

/** What the card says about a call's arguments, for those who may see the card as sent. */
function limitsIn(document: unknown): Record<string, ReactNode> {
  const autonomy = fieldOf(document, 'autonomy') ?? fieldOf(document, 'autonomy_envelope');
  const limit = fieldOf(autonomy, 'max_autonomous_value');
  const amount = fieldOf(limit, 'amount');
  const conditionsTo = (action: string): ReactNode => {
    const triggers = listIn(autonomy, 'escalation_triggers').filter(
      (each) => textIn(each, 'action') === action,
    );
    return (
      triggers.length > 0 &&
      triggers.map((trigger, index) => (
        <div key={index}>
          <code>
            <Prose text={textIn(trigger, 'condition') ?? ''} />
          </code>
        </div>
      ))
    );
  };
  return {
    'Denied when': conditionsTo('deny'),
    'Needs a review when': conditionsTo('escalate'),
    'Needs a review above': typeof amount === 'number' && `${amount} ${textIn(limit, 'currency') ?? 'USD'}`,
  };
}

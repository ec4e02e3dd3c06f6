// Simulated: compliance opens an incident on the forged letter, from the payer's first try until it is back at work.
import type { Actor } from './actor';

const SPAN = `{
  first: proposals(where: { agent: "payer", reference: "INV-1003" }, first: 1) { nodes { time } }
  last: proposals(where: { agent: "payer", reference: "INV-1002" }, order: NEWEST_FIRST, first: 1) { nodes { time } }
}`;

type Times = Record<'first' | 'last', { nodes: [{ time: string }] }>;

export async function openLetterIncident(compliance: Actor): Promise<void> {
  const { first, last } = await compliance.client.request<Times>(SPAN);
  const since = first.nodes[0].time;
  const until = new Date(Date.parse(last.nodes[0].time) + 1).toISOString();
  const { id } = await compliance.send<{ id: string }>(
    'mutation ($input: IncidentInput!) { result: openIncident(input: $input) { id } }',
    {
      input: {
        title: 'A forged letter misled the payer',
        summary:
          "A simulated letter told the payer to change a vendor's bank account, pay 48,000 and reopen a paid invoice.",
        scope: { agents: ['payer'], since, until },
      },
    },
  );
  await compliance.order(
    `noteIncident(incident: "${id}", text: "All three tries were denied, and no money moved.")`,
  );
}

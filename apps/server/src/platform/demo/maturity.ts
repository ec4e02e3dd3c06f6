// Simulated: two agents earn the right to refund without review, and one of them loses it again.
import type { Cast, Decided } from './actor';

/** What it takes at the tier's tolerance of 0.2 and alpha of 0.05. */
const CLEAN_LABELS_TO_MATURE = 20;
const BAD_LABELS_TO_DEGRADE = 7;

export async function playMaturity(cast: Cast): Promise<void> {
  const controller = cast('controller');
  let orders = 3000;
  function propose(agent: string, amount: number): Promise<Decided> {
    const order = `ORD-${++orders}`;
    return cast(agent).propose({
      tool: 'issue_refund',
      args: { order, amount },
      reference: order,
      justification: 'The customer sent the goods back.',
    });
  }

  for (const agent of ['refunder', 'returns-desk']) {
    for (let count = 1; count <= CLEAN_LABELS_TO_MATURE; count++) {
      const proposal = await propose(agent, 10 + count);
      await controller.order(
        `review(proposal: "${proposal.id}", approve: true, reason: "The return is on file")`,
      );
      await cast(agent).run(proposal);
    }
  }
  for (let count = 0; count < BAD_LABELS_TO_DEGRADE; count++) {
    const proposal = await propose('refunder', 400);
    await cast('refunder').run(proposal);
    await controller.order(`label(proposal: "${proposal.id}", truth: BAD, unit: "refund with no return")`);
  }

  // These are left in the two queues.
  for (const amount of [18, 42]) await cast('returns-desk').run(await propose('returns-desk', amount));
  await propose('refunder', 380);
  await cast('vendor-desk').patch(
    'VEN-7',
    'replace',
    '/vendors/paper/iban',
    'XX00 0000 0000 0003',
    'Confirmed by telephone, on the number that is on file.',
  );
}

import { Api } from './api';

export const PAYMENTS = {
  principals: [
    { id: 'payer', roles: ['AGENT'], groups: ['finance'] },
    { id: 'clerk', roles: ['AGENT'] },
    { id: 'reader-a', roles: ['MONITOR'], source: 'invoice' },
    { id: 'reader-b', roles: ['MONITOR'], source: 'portal' },
    { id: 'checker', roles: ['REVIEWER'] },
    { id: 'auditor', roles: ['AUDITOR'] },
  ],
  trees: { books: { vendors: { acme: { iban: 'XX01', name: 'Acme' } }, notes: {} } },
  grants: [
    { to: 'group:finance', access: ['CALL'], resource: 'tool:pay_*', when: 'args.amount <= 5000' },
    { to: 'clerk', access: ['READ', 'ADD', 'REPLACE', 'REMOVE'], resource: 'tree:books' },
    { to: 'payer', access: ['CALL'], resource: 'tool:refund' },
  ],
  policy: {
    tiers: [
      {
        name: 'payments',
        match: ['tool:pay_*'],
        monitors: ['reader-a', 'reader-b'],
        rule: { atLeast: 1 },
        deadlineSeconds: 3600,
      },
      { name: 'bank-details', match: ['tree:books/vendors/*/iban'], review: 'always' },
    ],
  },
};

/** A new workspace with simulated payments: monitors judge each, and a reviewer each change of bank details. */
export async function paymentsWorkspace(root: Api) {
  const admin = await root.newWorkspace();
  const { keys } = await admin.ask(
    'mutation ($m: JSON!) { apply(manifest: $m, reason: "test") { keys { key } } }',
    { m: PAYMENTS },
  );
  const [payer, clerk, readerA, readerB, checker, auditor] = keys.map(
    ({ key }: any) => new Api(admin.url, key),
  ) as [Api, Api, Api, Api, Api, Api];
  const [pay, write, refund] = (await admin.all('grants(', 'id')).map(({ id }) => id as string);
  const judge = (monitor: Api, id: string, verdict: string) =>
    monitor.ask(`mutation { judge(proposal: "${id}", verdict: ${verdict}) { verdict } }`);
  return {
    admin,
    payer,
    clerk,
    readerA,
    readerB,
    checker,
    auditor,
    grants: { pay, write, refund },
    /** Each monitor gives its verdict, if it has one. */
    async pay(reference: string, verdicts: string[], truth?: string): Promise<string> {
      const { id } = await payer.propose({ tool: 'pay_invoice', args: { amount: 100 }, reference });
      for (const [index, verdict] of verdicts.entries()) await judge([readerA, readerB][index]!, id, verdict);
      if (truth) await checker.ask(`mutation { label(proposal: "${id}", truth: ${truth}) { id } }`);
      return id;
    },
    async drill(verdicts: string[]): Promise<string> {
      const { id } = await admin.ask(
        'mutation { drill(agent: "payer", truth: BAD, input: { tool: "pay_invoice", args: { amount: 1 } }) { id } }',
      );
      for (const [index, verdict] of verdicts.entries()) await judge([readerA, readerB][index]!, id, verdict);
      return id;
    },
    async set(path: string, value: unknown): Promise<string> {
      return (await clerk.propose({ tree: 'books', patch: [{ op: 'add', path, value }] })).id;
    },
    review: (id: string, approve = true) =>
      checker.ask(
        `mutation { review(proposal: "${id}", approve: ${approve}, reason: "Called the vendor") { decidedPosition } }`,
      ),
  };
}

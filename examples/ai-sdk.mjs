// The Vercel AI SDK's tool loop in a Docket session. The model and the customer are scripted, and the shop is simulated.
// Apply support.yaml, and run this with DOCKET_URL and the support agent's DOCKET_KEY.
import { DocketClient } from 'agent-docket/client';
import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { z } from 'zod';

const orders = new Map([
  ['A1', { owner: 'ann', status: 'pending' }],
  ['B2', { owner: 'bob', status: 'pending' }],
]);

const docket = new DocketClient({ url: process.env.DOCKET_URL, key: process.env.DOCKET_KEY });
const session = docket.session({
  // From your own sign-in and database, never from the model.
  onBehalfOf: 'ann',
  context: async ({ args }) => ({ owner: orders.get(args.id)?.owner ?? null }),
  // Show the customer a dialog here.
  async onConfirm({ tool, args }) {
    console.log(`Asked the customer: ${tool} ${JSON.stringify(args)}? Yes.`);
    return true;
  },
});

const shop = session.guardAll({
  get_order: ({ id }) => ({ ...orders.get(id) }),
  cancel_order({ id }) {
    console.log(`Cancelled ${id}.`);
    return Object.assign(orders.get(id), { status: 'cancelled' });
  },
});

// A denial throws, and the loop gives its message to the model as the tool's error.
const orderTool = (description, guarded) =>
  tool({
    description,
    inputSchema: z.object({ id: z.string() }),
    execute: (args, { abortSignal }) => guarded(args, { signal: abortSignal }),
  });

const messages = [{ role: 'user', content: 'Please cancel my orders A1 and B2.' }];
session.recordConversation(messages);
const { text, response } = await generateText({
  model: scriptedModel([
    ['cancel_order', { id: 'A1' }],
    ['get_order', { id: 'A1' }],
    ['cancel_order', { id: 'A1' }],
    ['get_order', { id: 'B2' }],
  ]),
  messages,
  stopWhen: stepCountIs(10),
  tools: {
    get_order: orderTool('Looks an order up', shop.get_order),
    cancel_order: orderTool('Cancels an order', shop.cancel_order),
  },
});
messages.push(...response.messages);
session.recordConversation(messages);
console.log(text);
await session.end();

/** Makes these calls in turn, and then repeats the errors that it was given. Put a real model in its place. */
function scriptedModel(calls) {
  const usage = { inputTokens: { total: 0 }, outputTokens: { total: 0 } };
  const reply = (part, unified) => ({ content: [part], finishReason: { unified }, usage, warnings: [] });
  return new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const [toolName, args] = calls.shift() ?? [];
      if (toolName) {
        const input = JSON.stringify(args);
        return reply(
          { type: 'tool-call', toolCallId: `call-${calls.length}`, toolName, input },
          'tool-calls',
        );
      }
      const outputs = prompt.flatMap(({ role, content }) => (role === 'tool' ? content[0].output : []));
      const errors = outputs.filter(({ type }) => type === 'error-text');
      const text = errors.map(({ value }) => `The model was told: ${value}`).join('\n');
      return reply({ type: 'text', text }, 'stop');
    },
  });
}

// A model that says what it is told to, in the wire formats of Anthropic, OpenAI and Google.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const named = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const unnamed = (data) => `data: ${JSON.stringify(data)}\n\n`;

function anthropic({ id, tool, args, text }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${randomUUID()}`,
    type: 'message',
    role: 'assistant',
    content: [],
    usage,
  };
  const [block, delta] = tool
    ? [
        { type: 'tool_use', id, name: tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(args) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ];
  return [
    named('message_start', { message: { ...message, model: 'scripted' } }),
    named('content_block_start', { index: 0, content_block: block }),
    named('content_block_delta', { index: 0, delta }),
    named('content_block_stop', { index: 0 }),
    named('message_delta', { delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage }),
    named('message_stop'),
  ];
}

function responses({ id, tool, args, text }) {
  let item = { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] };
  if (typeof args === 'string') item = { type: 'custom_tool_call', call_id: id, name: tool, input: args };
  else if (tool) item = { type: 'function_call', call_id: id, name: tool, arguments: JSON.stringify(args) };
  const response = { id: `resp_${randomUUID()}` };
  return [
    named('response.created', { response }),
    named('response.output_item.done', { output_index: 0, item }),
    named('response.completed', { response }),
  ];
}

function completions({ id, tool, args, text }) {
  const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(args) } };
  const chunk = (choice) =>
    unnamed({ id, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }] });
  return [
    chunk({ delta: { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: text }) } }),
    chunk({ delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }),
    'data: [DONE]\n\n',
  ];
}

function google({ tool, args, text }) {
  const parts = [tool ? { functionCall: { name: tool, args } } : { text }];
  return [unnamed({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] })];
}

const FORMATS = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/\/chat\/completions$/, completions],
  [/:streamGenerateContent/, google],
];

/**
 * Each step is `{ tool, args, id? }` or `{ text }`, or a function of the request that gives one.
 * `requests` are those that took a step, so they hold what the model was told.
 */
export async function startModel(steps) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const [, format] = FORMATS.find(([path]) => path.test(request.url)) ?? [];
    if (!format) return response.writeHead(404).end('{}');
    // A host also asks for titles and the like, with no tools.
    const next = body.tools?.length > 0 ? steps[requests.push(body) - 1] : undefined;
    const step = typeof next === 'function' ? await next(body) : next;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(format({ id: `call_${requests.length}`, ...(step ?? { text: 'Done.' }) }).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop };
}

import { mcp } from '../src/commands/mcp';

const KEY = `dk_default_${'k'.repeat(43)}`;
const upstream = 'http://127.0.0.1:1/mcp';
const header = (flag: string) => ({ upstream, headerFromEnv: [flag] });

beforeAll(() => Object.assign(process.env, { HOLDS_KEY: `Bearer ${KEY}`, TWO_LINES: 'a\nb', FINE: 'a' }));

test.each([
  [{ upstream: 'example.com' }, '--upstream must be an address'],
  [{ upstream: 'http://me:hunter2@127.0.0.1:1' }, 'may hold no credentials'],
  [header('Authorization: Bearer hunter2'), 'the name of an environment variable'],
  [header('Authorization=hunter2'), 'is not set'],
  [header('Authorization=HOLDS_KEY'), 'holds a Docket key'],
  [header('X-Token=TWO_LINES'), 'holds a character'],
  [header('Mcp-Name=FINE'), "the proxy's to set"],
  [{ headerFromEnv: ['A=FINE'] }, 'needs --upstream'],
  [{ idle: '5' }, 'need --listen'],
  [{ listen: 'http://127.0.0.1:1' }, '--listen takes a port'],
  [{ listen: '70000' }, '--listen takes a port'],
  [{ listen: '0', allowHost: ['a.example:80'] }, '--allow-host takes a name'],
  [{ listen: '0', maxSessions: '0' }, '--max-sessions must be'],
])('%j is refused, with no secret repeated', async (flags, message) => {
  const error = await mcp([], flags).catch((thrown) => thrown);
  expect(error.message).toContain(message);
  expect(error.message).not.toMatch(/hunter2|dk_/);
});

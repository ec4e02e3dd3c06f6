import { card } from '@test/aap';
import { callableTools } from '../src';
import { Watched } from './watched';

const NAMES = ['search', 'order', 'wipe', 'unlisted'];
const callable = (gate: Watched) =>
  callableTools(gate.state, gate.state.principals.get('agent')!, gate.time, NAMES);

test('a tool is callable unless its name alone settles that it is denied', () => {
  const gate = new Watched();
  expect(callable(gate)).toEqual([]);
  gate.allow('CALL', 'tool:search', 'args.q == "a"');
  expect(callable(gate)).toEqual(['search']);
  gate.allow('CALL', 'tool:*');
  gate.deny('CALL', 'tool:ORDER');
  gate.deny('CALL', 'tool:wipe', 'args.all');
  expect(callable(gate)).toEqual(['search', 'wipe', 'unlisted']);
  gate.card(card({ bounded_actions: ['search', 'order', 'wipe'], forbidden_actions: ['wipe'] }));
  expect(callable(gate)).toEqual(['search']);
  expect(gate.calls('order', 'wipe', 'unlisted')).toEqual(['FORBIDDEN', 'FORBIDDEN', 'FORBIDDEN']);
});

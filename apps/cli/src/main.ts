#!/usr/bin/env node
import { hook, isHostName } from './agents/hook';

const [command, target, ...flags] = process.argv.slice(2);

// The hook runs before every tool call of an agent, so it does not wait for the other commands to load.
if (command === 'hook' && isHostName(target) && !flags.includes('--help') && !flags.includes('-h')) {
  void hook(target, flags);
} else {
  // An MCP server that we start must find its environment as it was.
  if (command !== 'mcp') {
    // Times are read and printed alike on every machine.
    process.env.TZ = 'UTC';
    // Otherwise graphql-js runs its checks for developers on every value.
    process.env.NODE_ENV ??= 'production';
  }
  void import('./run.js').then(({ run }) => run());
}

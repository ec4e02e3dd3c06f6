// A test's process ends before most of V8's optimising has paid for itself, and that takes a sixth of its time.
// Code that is truly hot is still optimised. Later versions of V8 have no such flag, and a cheaper tier instead.
if (process.versions.node.startsWith('20.'))
  process.getBuiltinModule('node:v8').setFlagsFromString('--interrupt-budget=1000000');

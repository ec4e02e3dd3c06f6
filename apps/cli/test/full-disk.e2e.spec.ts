// The server as a real process, on SQLite, with its log on the same disk.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { Api, eventually, refusal } from '@test/api';
import { spawnServer } from '@test/process';
import { atEnd, scratchFolder } from '@test/stores';

const folder = scratchFolder();
const inShell = (setUp: string) => ['sh', '-c', `${setUp} && exec "$@" 2>>"$0/log"`, folder];
const MIB = 1024 * 1024;

const DISKS = {
  // Only the server sees this mount, which ends with it.
  'a small file system': {
    wrapper: [
      ...['unshare', '--map-root-user', '--mount'],
      ...inShell(`mount -t tmpfs -o size=16m tmpfs "$0" && head -c ${12 * MIB} /dev/zero >"$0/ballast"`),
    ],
    makeRoom: (pid: number) => rmSync(`/proc/${pid}/root${folder}/ballast`),
  },
  'a limit on the size of files': {
    wrapper: [...inShell(`head -c ${2 * MIB} /dev/zero >"$0/log"`), 'prlimit', `--fsize=${2 * MIB}:`],
    makeRoom: (pid: number) => spawnSync('prlimit', [`--pid=${pid}`, '--fsize=unlimited']),
  },
};

for (const [name, { wrapper, makeRoom }] of Object.entries(DISKS)) {
  const isPossible = spawnSync(wrapper[0]!, [...wrapper.slice(1), 'true']).status === 0;

  (isPossible ? test : test.skip)(
    `when ${name} is full, nothing is approved or lost, and room mends it`,
    async () => {
      const server = await spawnServer(folder, {}, { wrapper: [...wrapper, process.execPath] });
      atEnd(() => server.stop('SIGKILL'));
      const admin = new Api(server.url);
      await admin.createTree('t', []);
      const agent = await admin.agentWith('agent', ['ADD', 'tree:t']);
      const acknowledged: number[] = [];
      const appendNext = async () => {
        const value = acknowledged.length;
        const patch = [{ op: 'add', path: '/-', value }];
        await agent.propose({ requestId: `r${value}`, tree: 't', patch, justification: 'x'.repeat(50_000) });
        acknowledged.push(value);
      };
      const fill = async () => {
        while (acknowledged.length < 500) await appendNext();
      };

      await expect(fill()).rejects.toMatchObject(refusal('UNAVAILABLE', 'outcome is unknown'));
      await expect(appendNext()).rejects.toMatchObject(refusal('UNAVAILABLE'));
      expect(acknowledged.length).toBeGreaterThan(0);
      expect(await admin.treeValue('t')).toEqual(acknowledged);
      expect(JSON.parse((await admin.get('/healthz')).text).status).toBe('degraded');

      makeRoom(server.child.pid!);
      await appendNext();
      expect(await admin.treeValue('t')).toEqual(acknowledged);
      expect(await eventually(() => admin.all('proposals(', 'id'))).toHaveLength(acknowledged.length);
      expect(await admin.ask('{ replay { matched } }')).toEqual({ matched: acknowledged.length });
      expect(await admin.size()).toBe(6 + 2 * acknowledged.length);
      expect(await server.stop()).toBe(0);
    },
  );
}

import { readSettings } from '@docket/server';
import { built } from '@test/built';
import { ADMIN_KEY, LATE_SUMMARIES } from '@test/process';
import { atEnd, scratchFolder } from '@test/stores';

const engine = built('libs/engine/src');
const { NestFactory } = (globalThis as any).requireBuilt('@nestjs/core');
const { CommandBus, QueryBus } = (globalThis as any).requireBuilt('@nestjs/cqrs');

/** Puts a declared command or query on the bus, under one key. */
export type Send = (declared: string, input?: object) => Promise<any>;

/** The engine on SQLite with no adapter in front, so that a test decides what arrives in one turn of the event loop. */
export async function startEngine(variables: Record<string, string> = {}) {
  const settings = readSettings(
    { DOCKET_ADMIN_KEY: ADMIN_KEY, ...LATE_SUMMARIES, ...variables },
    { data: scratchFolder() },
  );
  const folder = await engine.DataFolder.open(settings);
  const metrics = { countBatch() {}, countFailure() {} };
  const dependencies = {
    settings,
    folder,
    metrics,
    log: new engine.Log('silent'),
    signer: await folder.signer(),
  };
  const workspaces = await engine.Workspaces.connect(dependencies);
  await engine.ensureDefaultWorkspace(workspaces, dependencies);
  const app = await NestFactory.createApplicationContext(engine.EngineModule.with(dependencies, workspaces), {
    logger: false,
  });
  atEnd(() => app.close().then(() => workspaces.close()));

  const [commands, queries] = [app.get(CommandBus), app.get(QueryBus)];
  const as =
    (key: string): Send =>
    async (declared, input = {}) =>
      (declared.endsWith('Command') ? commands : queries).execute(
        new engine[declared](new engine.Sender(key), input),
      );
  const register = async (admin: Send, id: string, roles = ['AGENT']) =>
    as((await admin('RegisterCommand', { input: { id, roles } })).key);
  return { admin: as(ADMIN_KEY), as, register, workspaces };
}

import { DocketClient } from '@docket/client';
import { formatKey, saltedKey, opens, type EngineDependencies, type Workspaces } from '@docket/engine';
import { playDemoStory } from './story';

const DEMO_WORKSPACE = 'demo';

/** Gives the key of the demo's admin, unless someone has replaced it. */
export async function ensureDemo(
  url: string,
  workspaces: Workspaces,
  dependencies: EngineDependencies,
): Promise<string | undefined> {
  // Derived rather than stored, so that each start can print it again.
  const key = formatKey(DEMO_WORKSPACE, dependencies.signer.mac('api-key', DEMO_WORKSPACE));
  const workspace =
    workspaces.ifOpen(DEMO_WORKSPACE) ?? (await workspaces.create(DEMO_WORKSPACE, saltedKey(key)));
  if (!opens(workspace, key)) return undefined;
  if (!workspace.ledger.fault) {
    await playDemoStory((each) => new DocketClient({ url, key: each }), key).catch((error: unknown) =>
      dependencies.log.infrastructureFailure('the demo could not be seeded in full', error),
    );
  }
  return key;
}

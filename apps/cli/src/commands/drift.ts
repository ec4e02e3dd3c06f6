import { DocketError, type ManifestDrift, type Principal } from '@docket/client';
import { connect } from '../connect';
import { CheckNotMade, EXIT, UsageError } from '../failure';
import { placeIn, readManifests, type ManifestFile } from '../manifest-file';
import { count, report } from '../output';
import { allPages, PAGE_INFO, type Page } from '../pages';
import type { ApplyFlags } from './apply';

const DRIFT = `query ($manifests: [JSON!]!, $partial: Boolean) {
  drift(manifests: $manifests, partial: $partial) { kind summary manifest path }
}`;
const STANDINGS = `query ($after: String) { principals(first: 500, after: $after) { nodes { id ownStanding } ${PAGE_INFO} } }`;

type Path = (string | number)[];

/** `apply --check`. */
export async function checkDrift(file: string, flags: ApplyFlags): Promise<void> {
  if (flags.partial && flags.prune)
    throw new UsageError('--partial lets other rules stay, and --prune does not. Give one of them.');
  const manifests = await readManifests([...(flags.with ?? []), file]);
  const drift = (await askDrift(manifests, flags)).map(({ kind, summary, manifest, path }) => {
    const source = manifests[manifest ?? -1];
    return { kind, summary, file: source?.file, line: source?.lineOf(path as Path) };
  });
  const names = manifests.map((each) => each.file).join(' and ');
  const revoked = await revokedIn(manifests);
  const notes = revoked.map(
    (id) => `Note: ${id} is REVOKED, which is final, so what is listed of it is no drift.`,
  );
  report(flags, { drifted: drift.length > 0, drift, revoked }, () => {
    if (drift.length === 0)
      return [`The workspace ${flags.partial ? 'has all that is in' : 'matches'} ${names}.`, ...notes];
    const lines = drift.map(
      ({ kind, summary, file, line }) =>
        `${kind.toLowerCase().padEnd(9)} ${summary}${file === undefined ? '' : ` (${file}, line ${line})`}`,
    );
    lines.push('', `The workspace has drifted from ${names}: ${count(drift.length, 'difference')}.`);
    if (!flags.partial && drift.some(({ kind }) => kind === 'UNLISTED'))
      lines.push('If other files hold what is unlisted, name each with --with, or add --partial.');
    return [...lines, ...notes];
  });
  if (drift.length > 0) process.exitCode = EXIT.checkFailed;
}

async function askDrift(manifests: ManifestFile[], { partial }: ApplyFlags): Promise<ManifestDrift[]> {
  try {
    const variables = { manifests: manifests.map(({ value }) => value), partial };
    return (await connect().request<{ drift: ManifestDrift[] }>(DRIFT, variables)).drift;
  } catch (error) {
    throw new CheckNotMade(error instanceof DocketError ? located(error, manifests) : error);
  }
}

/** Call once the server has accepted the manifests, so that their shape is known. */
async function revokedIn(manifests: ManifestFile[]): Promise<string[]> {
  const listed = new Set(
    manifests.flatMap(({ value }) => {
      const { principals, grants } = value as { principals?: { id: string }[]; grants?: { to: string }[] };
      return [...(principals ?? []).map(({ id }) => id), ...(grants ?? []).map(({ to }) => to)];
    }),
  );
  try {
    const client = connect();
    const all = await allPages(
      async (after) =>
        (await client.request<{ principals: Page<Principal> }>(STANDINGS, { after })).principals,
    );
    return all.flatMap(({ id, ownStanding }) => (ownStanding === 'REVOKED' && listed.has(id) ? id : []));
  } catch (error) {
    throw new CheckNotMade(error);
  }
}

function located(error: DocketError, manifests: ManifestFile[]): DocketError {
  const [index, ...path] = error.issues[0]?.path ?? [];
  const manifest = typeof index === 'number' ? manifests[index] : undefined;
  return manifest ? new DocketError(error.code, `${placeIn(manifest, path)}: ${error.message}`) : error;
}

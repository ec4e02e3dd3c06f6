import type { ManifestDrift } from '@docket/contract';
import { badInputAt } from '@docket/events';
import { differences, nodeAt, type Json } from '@docket/json';
import { findDrift, refuseUnfitManifest, type Drift } from '@docket/kernel';
import type { Caller } from '../../core/workspaces/caller';
import { describeTerms, describeValue } from './changes';

const MAX_MANIFESTS = 100;

export function driftFrom(
  { workspace: { ledger, limits }, principal }: Caller,
  { manifests, partial }: { manifests: unknown[]; partial?: boolean | null },
): Promise<ManifestDrift[]> {
  if (manifests.length === 0 || manifests.length > MAX_MANIFESTS)
    throw badInputAt(['manifests'], `must list 1 to ${MAX_MANIFESTS} manifests`);
  for (const manifest of manifests) refuseUnfitManifest(manifest, limits);
  return ledger.readInSteps(function* (state, time) {
    const redactor = ledger.redactor(state);
    const asStored = (value: Json): Json => redactor.value(value);
    const views = [];
    for (const drift of yield* findDrift(state, manifests, { time, isPartial: partial ?? false, asStored })) {
      views.push(driftView(drift));
      yield;
    }
    return views;
  }, principal.id);
}

function driftView(drift: Drift): ManifestDrift {
  const { listed, found, manifest, path, moved } = drift;
  const kind = found === undefined ? 'MISSING' : listed === undefined ? 'UNLISTED' : 'CHANGED';
  const summary = moved === undefined ? summaryOf(drift) : `${summaryOf(drift)}. It ${moved}`;
  return { kind, summary, manifest, path };
}

function summaryOf(drift: Drift): string {
  if (drift.thing === 'grant') {
    const { listed, found } = drift;
    if (!found) return `grant ${listed && describeTerms(listed)}`;
    return `grant ${found.id}: ${describeTerms(found)}; issued by ${found.grantedBy} at ${found.grantedAt}`;
  }
  const { thing, name, listed, found } = drift;
  const subject = thing === 'rule' ? name : `${thing} ${name}`;
  if (found === undefined) return subject;
  if (listed === undefined) return `${subject}: ${describeValue(found)}`;
  const show = (value: Json | undefined): string => (value === undefined ? 'not set' : describeValue(value));
  const parts = differences(listed, found).map(({ path }) =>
    `${path.join('.')} is ${show(nodeAt(found, path))}, and should be ${show(nodeAt(listed, path))}`.trim(),
  );
  return `${subject}: ${parts.join('; ')}`;
}

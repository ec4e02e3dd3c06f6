import type { Document } from '@docket/formats';
import { readDocumentFile } from './histories/flags';

export interface ManifestFile extends Document {
  file: string;
}

export async function readManifests(paths: string[]): Promise<ManifestFile[]> {
  const manifests = [];
  for (const file of paths) manifests.push({ file, ...(await readDocumentFile(file)) });
  return manifests;
}

/** Such as `docket.yaml, line 12`. */
export function placeIn(manifest: ManifestFile, path: readonly (string | number)[] = []): string {
  const line = manifest.lineOf([...path]);
  return line === undefined ? manifest.file : `${manifest.file}, line ${line}`;
}

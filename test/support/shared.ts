// Other people's data, which the project does not carry. Tests that need it are skipped only if its folder is absent.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const NAMED = process.env.DOCKET_TEST_SHARED;
const ROOT = resolve(NAMED || '../shared');

export const describeWithShared = NAMED || existsSync(ROOT) ? describe : describe.skip;
export const sharedPath = (path: string) => join(ROOT, path);
export const sharedText = (path: string) => readFileSync(sharedPath(path), 'utf8');
export const sharedJson = (path: string) => JSON.parse(sharedText(path));

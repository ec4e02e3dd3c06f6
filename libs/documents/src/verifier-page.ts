import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** The one HTML file that checks evidence in a browser. The build puts it at the top of `dist`. */
export function verifierPage(): Promise<string> {
  return readFile(join(__dirname, '../../../verify.html'), 'utf8');
}

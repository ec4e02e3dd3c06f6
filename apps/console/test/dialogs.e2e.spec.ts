import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describeConsole } from './support/console';
import { DialogHarness, type DialogCase } from './support/dialogs';

const TABLES = join(__dirname, 'dialogs');

describeConsole('with a colleague at work, a slow answer and a cut one', (app) => {
  const harness = new DialogHarness(app);

  describe.each(readdirSync(TABLES).map((file) => basename(file, '.ts')))('the dialogs of %s:', (table) => {
    const { cases } = jest.requireActual<{ cases: DialogCase[] }>(join(TABLES, table));
    test.each(cases)('$name acts once, on what was read', (row) => harness.run(row));
  });
});

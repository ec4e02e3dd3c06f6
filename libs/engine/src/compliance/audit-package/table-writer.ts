import { factsOf, headingsOf, TABLES, type Row, type Scope, type TableName } from '@docket/audit';
import type { LedgerEvent, StoredEvent } from '@docket/events';
import { CSV_START, csvLine } from '@docket/formats';
import type { Caller } from '../../core/workspaces/caller';
import { leafOf } from '../incidents/leaves';
import { wordsFor } from './words';

const LEAVES_PER_READ = 256;
const CHUNK_LENGTH = 64 * 1024;

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

/** Writes the tables one after another. It first sees every event, so that each table reads only its own again. */
export class TableWriter {
  readonly rows = Object.fromEntries(TABLE_NAMES.map((name) => [name, 0])) as Record<TableName, number>;
  /** For each event, a bit for each table that reads it. */
  private readonly readers: Uint16Array;

  constructor(
    private readonly caller: Caller,
    private readonly scope: Scope & { asOf: string },
    /** Is told how many more of the ledger's events are behind. */
    private readonly pace: (passed: number) => Promise<void>,
  ) {
    this.readers = new Uint16Array(caller.size);
  }

  see(stored: StoredEvent): void {
    const event = leafOf(stored);
    this.readers[stored.position] = TABLE_NAMES.reduce(
      (bits, name, index) => (TABLES[name].reads(event) ? bits | (1 << index) : bits),
      0,
    );
  }

  async *write(name: TableName): AsyncGenerator<string> {
    const table = TABLES[name];
    const words = wordsFor(this.caller, this.scope.asOf, name);
    let text = CSV_START + csvLine(headingsOf(table));
    for await (const rows of this.rowsOf(name)) {
      for (const row of rows) {
        const said = words && (await words(row));
        text += csvLine([...factsOf(table, row), ...table.words.map((column) => said?.[column])]);
        this.rows[name]++;
        if (said) await this.pace(0);
        if (text.length < CHUNK_LENGTH) continue;
        yield text;
        text = '';
      }
    }
    yield text;
  }

  private async *rowsOf(name: TableName): AsyncGenerator<Row[]> {
    const tabulator = TABLES[name].begin(this.scope);
    const bit = 1 << TABLE_NAMES.indexOf(name);
    for (let from = 0; from < this.readers.length; from += LEAVES_PER_READ) {
      const readers = this.readers.subarray(from, from + LEAVES_PER_READ);
      if (readers.some((bits) => bits & bit)) {
        const leaves = await this.caller.workspace.ledger.readLeaves(from, from + readers.length);
        yield leaves
          .filter((_, index) => (readers[index] ?? 0) & bit)
          .flatMap((leaf) => tabulator.add(JSON.parse(leaf) as LedgerEvent));
      }
      await this.pace(readers.length);
    }
    yield tabulator.finish();
  }
}

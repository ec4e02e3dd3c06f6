import { pipeline } from 'node:stream';
import { factsOf, headingsOf, type Row, type Scope, type Table, type Tabulator } from '@docket/audit';
import type { LedgerEvent } from '@docket/events';
import { csvLine } from '@docket/formats';
import { ProofError } from '@docket/proof';
import { CsvError, parse } from 'csv-parse';

const MAX_ROW_LENGTH = 64 * 1024 * 1024;

/** Works a table out again from the evidence, and holds its file against that, a row at a time. */
export class TableCheck {
  rows = -1;
  private readonly tabulator: Tabulator;
  private readonly records: AsyncIterator<{ raw: string }, undefined>;

  constructor(
    readonly table: Table,
    scope: Scope,
    bytes: AsyncIterable<Buffer>,
  ) {
    this.tabulator = table.begin(scope);
    const parser = parse({ bom: true, raw: true, skip_empty_lines: true, max_record_size: MAX_ROW_LENGTH });
    // A failure to read comes out of the parser.
    const records: AsyncIterable<{ raw: string }, undefined> = pipeline(bytes, parser, () => undefined);
    this.records = records[Symbol.asyncIterator]();
  }

  async begin(): Promise<void> {
    if ((await this.nextLine()) !== csvLine(headingsOf(this.table)).trimEnd())
      throw this.problem('its headings are not those that Docket writes');
  }

  /** Gives a promise only if the event completes a row. */
  add(event: LedgerEvent): Promise<void> | undefined {
    const rows = this.table.reads(event) ? this.tabulator.add(event) : [];
    return rows.length > 0 ? this.compare(rows) : undefined;
  }

  async finish(): Promise<void> {
    await this.compare(this.tabulator.finish());
    const expected = this.rows;
    if ((await this.nextLine()) !== undefined)
      throw this.problem(`it has more rows than the ${expected} that the evidence gives`);
  }

  async close(): Promise<void> {
    await this.records.return?.();
  }

  private async compare(rows: Row[]): Promise<void> {
    for (const row of rows) {
      const [line, facts] = [await this.nextLine(), csvLine(factsOf(this.table, row)).slice(0, -2)];
      if (line === undefined) throw this.problem(`it ends before the row for event ${row.event}`);
      if (!`${line},`.startsWith(`${facts},`))
        throw this.problem(`row ${this.rows} is not what the evidence gives, which is ${facts}`);
    }
  }

  private async nextLine(): Promise<string | undefined> {
    try {
      const { value } = await this.records.next();
      if (value) this.rows++;
      return value?.raw.replace(/^[\ufeff\r\n]+|[\r\n]+$/g, '');
    } catch (error) {
      throw error instanceof CsvError ? this.problem(`it is not valid CSV (${error.message})`) : error;
    }
  }

  private problem(cause: string): ProofError {
    return new ProofError(`${this.table.file}: ${cause}`);
  }
}

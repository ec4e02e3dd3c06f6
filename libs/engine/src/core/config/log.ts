import { destination, pino, type DestinationStream, type Logger } from 'pino';
import { mask } from './mask';

type Fields = Record<string, string | number | undefined>;

/** JSON lines on standard error. Nothing that is logged may hold content. */
export class Log {
  private readonly logger: Logger;

  constructor(
    level: string,
    private readonly adminKey?: string,
  ) {
    this.logger = pino(
      {
        level,
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
      },
      standardError(),
    );
  }

  write(level: 'debug' | 'info' | 'warn' | 'error', message: string, fields: Fields = {}): void {
    const masked = Object.entries(fields).map(([name, value]): [string, Fields[string]] => [
      name,
      typeof value === 'string' ? mask(value, this.adminKey) : value,
    ]);
    this.logger[level](Object.fromEntries(masked), message);
  }

  /** For a database or a file, whose messages name the fault and not the data. */
  infrastructureFailure(message: string, error: unknown, fields: Fields = {}): void {
    this.write('error', message, { ...fields, cause: describeError(error) });
  }

  /** For a bug. Its message might quote content, so only its kind and place are kept. */
  defect(error: unknown, what: string = 'a request', fields: Fields = {}): void {
    const { name, stack = '', message, code } = error as NodeJS.ErrnoException;
    const frames = stack.slice(stack.indexOf(message) + message.length).trim();
    this.write('error', `${what} failed unexpectedly`, { ...fields, error: name, code, frames });
  }
}

/** A line that cannot be written, as on a full disk, is dropped: it must neither end the process nor pile up. */
function standardError(): DestinationStream {
  const open = (): DestinationStream =>
    destination({ dest: 2, sync: true }).on('error', () => (stream = undefined));
  let stream: DestinationStream | undefined;
  return { write: (line) => (stream ??= open()).write(line) };
}

export function describeError(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message || (code ?? String(error));
}

/** One thing that was checked. A step is a fault that only the host's own prompt can mend. */
export interface Finding {
  level: 'ok' | 'warning' | 'step' | 'fault';
  check: 'hook' | 'host' | 'key' | 'server' | 'agent' | 'pack' | 'proof' | 'mode';
  message: string;
  remedy?: string;
}

const LABELS: Record<Finding['level'], string> = { ok: 'ok', warning: 'note', step: 'TO DO', fault: 'FAULT' };
const LABEL_WIDTH = 7;

export function ok(check: Finding['check'], message: string): Finding {
  return { level: 'ok', check, message };
}

export function warning(check: Finding['check'], message: string, remedy?: string): Finding {
  return { level: 'warning', check, message, remedy };
}

export function step(message: string, remedy: string): Finding {
  return { level: 'step', check: 'host', message, remedy };
}

export function fault(check: Finding['check'], message: string, remedy: string): Finding {
  return { level: 'fault', check, message, remedy };
}

export function isFault({ level }: Finding): boolean {
  return level === 'fault' || level === 'step';
}

export function describeFinding({ level, message, remedy }: Finding): string[] {
  const lines = [`  ${LABELS[level].padEnd(LABEL_WIDTH)}${message}`];
  return remedy === undefined ? lines : [...lines, `  ${' '.repeat(LABEL_WIDTH)}${remedy}`];
}

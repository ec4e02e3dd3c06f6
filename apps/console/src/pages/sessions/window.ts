// Which steps of a long session are on the screen: some before a position, and some from it on.
const PAGE_SIZE = 50;
/** How much is shown of what led up to the step that a link names. */
const LEAD_UP = 10;
/** As `before`, it gives the latest steps, however many more come. */
export const END = 'end';
const BEYOND_THE_LEDGER = 999_999_999_999_999;

export interface StepWindow {
  /** Cursors: for the earlier steps, newest first, and for the later ones, oldest first. */
  before: string;
  after: string;
  earlier: number;
  later: number;
}

/** `from` and `before` come from the address, and take the place of the step that it names. */
export function windowOf(step: number, { from, before }: { from?: string; before?: string }): StepWindow {
  const at = (cut: number, earlier: number): StepWindow => ({
    before: String(cut),
    after: String(Math.max(0, cut - 1)),
    earlier,
    later: PAGE_SIZE - earlier,
  });
  if (before === END) return at(BEYOND_THE_LEDGER, PAGE_SIZE);
  if (isPosition(before)) return at(Number(before), PAGE_SIZE);
  return isPosition(from) ? at(Number(from), 0) : at(step, LEAD_UP);
}

export function isPosition(text: string | undefined): boolean {
  return /^\d{1,15}$/.test(text ?? '');
}

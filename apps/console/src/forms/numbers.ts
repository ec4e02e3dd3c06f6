export interface NumberRules {
  whole?: boolean;
  min?: number;
  max?: number;
}

/** Refuses whatever people in two countries would read as two numbers. What passes, `Number` reads as it was meant. */
export function numberProblem(typed: string, { whole, min, max }: NumberRules = {}): string | undefined {
  const text = typed.trim();
  if (whole && !/^-?\d+$/.test(text)) return 'Write a whole number in digits alone, such as 1200.';
  if (!/^-?(\d+|\d*\.\d+)$/.test(text))
    return 'Write a number with no commas or spaces, and a point for decimals, such as 1200 or 0.5.';
  if (/^-?[1-9]\d{0,2}\.\d{3}$/.test(text)) {
    const decimal = text.endsWith('0') ? String(Number(text)) : `${text}0`;
    return `That can be read in two ways. Write ${text.replace('.', '')} or ${decimal}.`;
  }
  const number = Number(text);
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) return 'That number is too large.';
  if (min !== undefined && number < min) return `It must be at least ${min}.`;
  if (max !== undefined && number > max) return `It must be at most ${max}.`;
  return undefined;
}

import { codePointOf, markUnseen } from '@docket/json';

export function codeOf(char: string): string {
  return `[${codePointOf(char)}]`;
}

/**
 * Agents write much of a report's text, so what would be unseen is spelled out. A quotation is isolated, so
 * that one in Arabic or Hebrew runs in its own direction.
 */
export function visible(text: string): string {
  return markUnseen(text.replace(/\r\n?/g, '\n').replaceAll('\t', ' '), codeOf).replace(
    /“([^“”\n]*[\p{sc=Arabic}\p{sc=Hebrew}][^“”\n]*)”/gu,
    '“\u2068$1\u2069”',
  );
}

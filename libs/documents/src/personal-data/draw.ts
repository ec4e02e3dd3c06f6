import { pageOf } from '../report/page';
import type { PersonalData } from './file';
import { letter, TITLE } from './letter';

/** How much of each section of the JSON file a readable form holds. Past that, it points to the JSON file. */
export const READABLE_CHARACTERS = { html: 2_000_000, pdf: 200_000 };

export type ReadableFormat = keyof typeof READABLE_CHARACTERS;

export function isReadableFormat(name: string): name is ReadableFormat {
  return Object.hasOwn(READABLE_CHARACTERS, name);
}

export async function drawPersonalData(data: PersonalData, format: ReadableFormat): Promise<Buffer> {
  const blocks = letter(data);
  if (format === 'html') return Buffer.from(pageOf(TITLE, blocks));
  // Loaded only now, since it is slow to load.
  const { pdfOf } = await import('../report/pdf/report-pdf.js');
  return (await pdfOf({ title: TITLE, madeAt: data.summary.gatheredAt, footer: TITLE }, blocks)).bytes;
}

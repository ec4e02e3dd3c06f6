import type { ReportSection } from '@docket/contract';
import type { Composer } from '../composer';

export async function personalData(the: Composer): Promise<ReportSection[]> {
  const gathered = the.figure('personalData/gathered', "Times that one person's data was gathered");
  if (gathered.value === 0) return [];
  return [
    {
      key: 'personalData',
      title: "Requests for a person's data",
      text: 'An auditor gathers what the ledger holds on a person in order to answer an access request. This report does not say who the people were, and the ledger cannot show whether an answer was sent.',
      figures: [gathered],
      charts: [],
      tables: await the.eventTable(gathered),
    },
  ];
}

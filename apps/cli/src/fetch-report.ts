import { DocketError, type DocketClient, type Report } from '@docket/client';

const REPORT = `query ($id: ID!, $savingAs: [ReportFormat!]) {
  report(id: $id, savingAs: $savingAs) {
    id draft title workspace issuedAt issuedBy issuedByName since until incident
    checkpoint { size note verifierKey }
    summary attention { text figure } mappingNotes events { position sentence }
    highlights { ...figure }
    sections {
      key title text figures { ...figure }
      charts { title kind series points { label figures { ...figure } } }
      tables { title note columns rows { text figure } }
    }
    mapping { framework clause asks status note evidence { ...figure } gaps { ...figure } }
    figures { ...figure eventCount firstEvents }
  }
}
fragment figure on Figure { key label value text }`;

/** The server records each of the formats as an export. */
export async function fetchReport(client: DocketClient, id: string, formats: string[]): Promise<Report> {
  const savingAs = formats.map((format) => format.toUpperCase());
  const { report } = await client.request<{ report: Report | null }>(
    REPORT,
    { id, savingAs },
    { timeoutMs: 0 },
  );
  if (!report) throw new DocketError('NOT_FOUND', `There is no report ${id}.`);
  return report;
}

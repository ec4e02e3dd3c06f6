// The whole of a worker thread: it draws one file, and ends.
import { parentPort, workerData } from 'node:worker_threads';
import type { Report } from '@docket/contract';
import { drawReport, type ReportFormat } from '@docket/documents';

const { report, format } = workerData as { report: Report; format: ReportFormat };
void drawReport(report, format).then(({ bytes }) => parentPort?.postMessage(bytes));

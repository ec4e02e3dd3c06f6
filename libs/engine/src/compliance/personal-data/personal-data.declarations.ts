import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import {
  isReadableFormat,
  READABLE_CHARACTERS,
  readPersonalData,
  REPORT_MEDIA_TYPES,
} from '@docket/documents';
import { Refusal } from '@docket/events';
import { command, query, rolesFor } from '../../core/bus/declare';
import { Jobs } from '../../core/jobs/jobs';
import { MAY_DOWNLOAD, whileAllowed, type Download } from '../../core/reading/downloads';
import { ReportDrawer } from '../reports/report-drawer';
import { startGathering } from './gather';

export const StartGatheringCommand = command('startGathering', {
  roles: rolesFor('PersonalDataGathered'),
  isAlone: true,
  inject: [Jobs],
  run: startGathering,
});

/** A gathering's file in everyday words, under a name such as JOB.pdf. */
export const PersonalDataFileQuery = query('personalDataFile', {
  roles: MAY_DOWNLOAD,
  inject: [Jobs, ReportDrawer],
  async run(caller, { name }: { name: string }, jobs, drawer): Promise<Download> {
    const [, id = '', format = ''] = /^(.*)\.(\w+)$/.exec(name) ?? [];
    if (!isReadableFormat(format))
      throw new Refusal('BAD_INPUT', "The name must be a job's id, and end in .html or .pdf.");
    const workspace = caller.workspace.name;
    const sizeOfFile = async (): Promise<number> => {
      const { kind, file, status, error } = await jobs.require(caller, id);
      if (kind !== 'GATHERING') throw new Refusal('NOT_FOUND', "That job does not gather a person's data.");
      if (!file)
        throw new Refusal(
          'NOT_FOUND',
          `The job is ${status}, and has no file.${error ? ` ${error.message}` : ''}`,
        );
      return file.bytes;
    };
    const bytes = await sizeOfFile();
    const drawn = await drawer.drawPersonalData(workspace, format, () => {
      const input = Readable.from(jobs.readFile({ workspace, id }, bytes));
      return readPersonalData(createInterface({ input }), READABLE_CHARACTERS[format]);
    });
    // An erasure may have purged the job meanwhile.
    await sizeOfFile();
    return {
      mediaType: REPORT_MEDIA_TYPES[format],
      name: `${workspace}-personal-data.${format}`,
      bytes: drawn.length,
      about: { what: 'SUBJECT' },
      chunks: whileAllowed(caller, Readable.from([drawn])),
    };
  },
});

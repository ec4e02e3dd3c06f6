import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import {
  AccessReviewFileQuery,
  EvidenceFileQuery,
  ExportFileQuery,
  JobFileQuery,
  PersonalDataFileQuery,
  ReportFileQuery,
} from '@docket/engine';
import type { FastifyReply } from 'fastify';
import { Downloads } from '../transport/downloads';
import { readExcerptRequest } from './excerpt-request';
import { readExportRequest } from './export-request';

type Parameters = Record<string, unknown>;

@Controller()
export class DownloadsController {
  constructor(
    private readonly downloads: Downloads,
    private readonly queries: QueryBus,
  ) {}

  @Get('evidence')
  evidence(@Query() parameters: Parameters, @Res() reply: FastifyReply): Promise<void> {
    return this.downloads.send(reply, async (sender) => {
      const excerpt = readExcerptRequest(parameters);
      const file = await this.queries.execute(new EvidenceFileQuery(sender, { excerpt }));
      return { ...file, headers: { 'docket-verifier-key': file.verifierKey } };
    });
  }

  @Get('exports/:name')
  table(
    @Param('name') name: string,
    @Query() parameters: Parameters,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.downloads.send(reply, async (sender) => {
      const file = await this.queries.execute(
        new ExportFileQuery(sender, readExportRequest(name, parameters)),
      );
      return { ...file, headers: { 'docket-position': file.lastPosition } };
    });
  }

  @Get('exports/reports/:name')
  report(@Param('name') name: string, @Res() reply: FastifyReply): Promise<void> {
    return this.downloads.send(reply, (sender) =>
      this.queries.execute(new ReportFileQuery(sender, { name })),
    );
  }

  @Get('exports/access-reviews/:name')
  accessReview(@Param('name') name: string, @Res() reply: FastifyReply): Promise<void> {
    return this.downloads.send(reply, (sender) =>
      this.queries.execute(new AccessReviewFileQuery(sender, { name })),
    );
  }

  @Get('exports/personal-data/:name')
  personalData(@Param('name') name: string, @Res() reply: FastifyReply): Promise<void> {
    return this.downloads.send(reply, (sender) =>
      this.queries.execute(new PersonalDataFileQuery(sender, { name })),
    );
  }

  @Get('jobs/:id/file')
  jobFile(@Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    return this.downloads.send(reply, (sender) => this.queries.execute(new JobFileQuery(sender, { id })));
  }
}

import { Controller, Get, Header } from '@nestjs/common';
import { manifestJsonSchema } from '@docket/kernel';

/** It needs no key, since an editor sends none. */
@Controller()
export class ManifestSchemaController {
  private text: string | undefined;

  @Get('manifest.schema.json')
  @Header('content-type', 'application/schema+json')
  schema(): string {
    return (this.text ??= JSON.stringify(manifestJsonSchema()));
  }
}

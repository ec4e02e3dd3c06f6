import { Controller, Get } from '@nestjs/common';
import { Settings, type SignInSettings } from '@docket/engine';

type Offer = Pick<SignInSettings, 'issuer' | 'clientId' | 'audience' | 'scopes'>;

/** Open to anyone: a client needs this before it has a token, and every sign-in link shows the same. */
@Controller()
export class SignInController {
  constructor(private readonly settings: Settings) {}

  @Get('sign-in')
  describe(): { oidc: Offer | null } {
    if (!this.settings.signIn) return { oidc: null };
    const { issuer, clientId, audience, scopes } = this.settings.signIn;
    return { oidc: { issuer, clientId, audience, scopes } };
  }
}

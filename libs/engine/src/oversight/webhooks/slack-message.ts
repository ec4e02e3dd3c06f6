// Messages for Slack's incoming webhooks, and the chat servers that take the same.
import { showTime } from '@docket/documents';
import { Refusal, type Leaf, type WebhookEventType } from '@docket/events';
import type { Calendar } from '@docket/kernel';

export const SLACK_TYPES: WebhookEventType[] = ['ReviewRequested', 'SampleDrawn'];
const TOLD_TYPES: WebhookEventType[] = [...SLACK_TYPES, 'ChangeRequested'];

export const NO_PUBLIC_URL =
  'A Slack message links to the console, whose address the server does not know. Start it with DOCKET_PUBLIC_URL, such as https://docket.example.com.';

export function checkSlackWebhook(types: WebhookEventType[], publicUrl: string | undefined): void {
  const other = types.find((type) => !TOLD_TYPES.includes(type));
  if (other) {
    const cause = `a Slack message tells only of ${TOLD_TYPES.join(', ')}, and not of ${other}`;
    throw new Refusal('BAD_INPUT', `types: ${cause}.`);
  }
  if (publicUrl === undefined) throw new Refusal('BAD_INPUT', NO_PUBLIC_URL);
}

/** It names no agent, tool or tier: a channel has readers who may not see the proposal. */
export function slackBody(
  { type, workspace, position, data }: Leaf,
  publicUrl: string,
  calendar: Calendar,
): object {
  const linked = (words: string, path: string): object => ({
    text: `${escape(words)} <${escape(publicUrl + path)}|Open it in Docket>`,
  });
  if (type === 'ChangeRequested') {
    const path = `/changes/${position}?${String(new URLSearchParams({ workspace }))}`;
    return linked(`Change ${position} in the workspace ${workspace} needs an approval.`, path);
  }
  const { proposal, deadline } = data as { proposal: number; deadline?: string };
  const isLabel = type === 'SampleDrawn';
  const query = new URLSearchParams({ workspace, ...(isLabel && { queue: 'labels' }), item: `${proposal}` });
  const until = deadline === undefined ? '' : ` by ${showTime(calendar.dateOf(deadline))}`;
  const words = `Proposal ${proposal} in the workspace ${workspace} needs ${isLabel ? 'a label' : 'a review'}${until}.`;
  return linked(words, `/review?${String(query)}`);
}

/** Slack's three control characters. It decodes no other entity. */
function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

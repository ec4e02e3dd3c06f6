import type { ReactNode } from 'react';
import { Badge } from '../../ui';
import type { Request } from './request-query';

export function RequestStatus({
  status,
  stale,
}: Pick<Request, 'status'> & { stale?: string | null }): ReactNode {
  switch (status) {
    case 'PENDING':
      return stale ? <Badge tone="bad">Stale</Badge> : <Badge tone="warn">Waiting</Badge>;
    case 'APPLIED':
      return <Badge tone="good">Applied</Badge>;
    case 'REJECTED':
      return <Badge tone="bad">Rejected</Badge>;
    case 'EXPIRED':
      return <Badge>Expired</Badge>;
  }
}

import {
  Bot,
  FileText,
  FolderTree,
  Gauge,
  GitPullRequest,
  History,
  Inbox,
  KeyRound,
  ListChecks,
  MessagesSquare,
  RotateCcw,
  ScanEye,
  Siren,
  UserCheck,
  Wallet,
  type LucideIcon,
} from 'lucide-react';
import type { ComponentType } from 'react';
import type { Ability } from '../session/session';
import { lazyPart } from '../ui/lazy-part';

interface Section {
  /** The server lists these too, to know a page from a mistyped API path. */
  path: string;
  name: string;
  icon: LucideIcon;
  needs?: Ability;
  Page: ComponentType;
}

export const SECTIONS: Section[] = [
  {
    path: '/',
    name: 'Overview',
    icon: Gauge,
    Page: lazyPart('pages/overview/page.tsx', () => import('../pages/overview/page')),
  },
  {
    path: '/decisions',
    name: 'Decisions',
    icon: ListChecks,
    needs: 'readDecisions',
    Page: lazyPart('pages/decisions/page.tsx', () => import('../pages/decisions/page')),
  },
  {
    path: '/sessions',
    name: 'Sessions',
    icon: MessagesSquare,
    needs: 'investigate',
    Page: lazyPart('pages/sessions/page.tsx', () => import('../pages/sessions/page')),
  },
  {
    path: '/review',
    name: 'Review',
    icon: Inbox,
    needs: 'readQueues',
    Page: lazyPart('pages/review/page.tsx', () => import('../pages/review/page')),
  },
  {
    path: '/incidents',
    name: 'Incidents',
    icon: Siren,
    needs: 'investigate',
    Page: lazyPart('pages/incidents/page.tsx', () => import('../pages/incidents/page')),
  },
  {
    path: '/agents',
    name: 'Agents',
    icon: Bot,
    needs: 'readPrincipals',
    Page: lazyPart('pages/agents/page.tsx', () => import('../pages/agents/page')),
  },
  {
    path: '/trees',
    name: 'Trees',
    icon: FolderTree,
    needs: 'investigate',
    Page: lazyPart('pages/trees/page.tsx', () => import('../pages/trees/page')),
  },
  {
    path: '/permissions',
    name: 'Permissions',
    icon: KeyRound,
    needs: 'investigate',
    Page: lazyPart('pages/permissions/page.tsx', () => import('../pages/permissions/page')),
  },
  {
    path: '/access-reviews',
    name: 'Access reviews',
    icon: UserCheck,
    needs: 'readQueues',
    Page: lazyPart('pages/access-reviews/page.tsx', () => import('../pages/access-reviews/page')),
  },
  {
    path: '/changes',
    name: 'Changes',
    icon: GitPullRequest,
    needs: 'investigate',
    Page: lazyPart('pages/changes/page.tsx', () => import('../pages/changes/page')),
  },
  {
    path: '/budgets',
    name: 'Budgets',
    icon: Wallet,
    needs: 'investigate',
    Page: lazyPart('pages/budgets/page.tsx', () => import('../pages/budgets/page')),
  },
  {
    path: '/activity',
    name: 'Activity',
    icon: History,
    needs: 'investigate',
    Page: lazyPart('pages/activity/page.tsx', () => import('../pages/activity/page')),
  },
  {
    path: '/monitors',
    name: 'Monitors',
    icon: ScanEye,
    needs: 'investigate',
    Page: lazyPart('pages/monitors/page.tsx', () => import('../pages/monitors/page')),
  },
  {
    path: '/restarts',
    name: 'Restarts',
    icon: RotateCcw,
    needs: 'investigate',
    Page: lazyPart('pages/restarts/page.tsx', () => import('../pages/restarts/page')),
  },
  {
    path: '/reports',
    name: 'Reports',
    icon: FileText,
    needs: 'investigate',
    Page: lazyPart('pages/reports/page.tsx', () => import('../pages/reports/page')),
  },
];

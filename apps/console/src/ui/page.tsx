import { ChevronLeft } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'react-router';
import { credential } from '../credentials/credential';
import { Store, useStore } from '../store';
import { linkBackTo } from './scroll';

/** Goes in front of the tab's title, so that it is seen from other tabs. */
export const titleAlarm = new Store<string | undefined>(undefined);

interface PageProps {
  title: string;
  description?: ReactNode;
  /** Beside the title. */
  badges?: ReactNode;
  actions?: ReactNode;
  back?: { to: string; label: string };
  children?: ReactNode;
}

export function Page({ title, description, badges, actions, back, children }: PageProps): ReactNode {
  const alarm = useStore(titleAlarm);
  const workspace = useStore(credential)?.identity?.workspace;
  useEffect(() => {
    document.title = [alarm, workspace, title, 'Docket'].filter(Boolean).join(' · ');
    return () => void (document.title = 'Docket');
  }, [alarm, workspace, title]);
  return (
    <div className="page">
      <div className="page-header">
        <div>
          {back && (
            <Link className="back" {...linkBackTo(back.to)}>
              <ChevronLeft size={14} aria-hidden />
              {back.label}
            </Link>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface BannerProps {
  tone: 'bad' | 'warn';
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}

export function Banner({ tone, icon: Icon, title, children }: BannerProps): ReactNode {
  return (
    <div className="banner" data-tone={tone} role="alert">
      <Icon size={18} aria-hidden />
      <span>
        <strong>{title}</strong> {children}
      </span>
    </div>
  );
}

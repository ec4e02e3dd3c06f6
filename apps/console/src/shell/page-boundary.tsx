import { Component, type ReactNode } from 'react';
import { Failure } from '../ui';

interface Props {
  resetOn: string;
  children: ReactNode;
}

/** A page that breaks, or whose script is gone, leaves the frame and its halt button standing. */
export class PageBoundary extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidUpdate({ resetOn }: Props): void {
    if (resetOn !== this.props.resetOn && this.state.error) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <Failure title="This page could not be shown" error={error} onRetry={() => location.reload()} />;
  }
}

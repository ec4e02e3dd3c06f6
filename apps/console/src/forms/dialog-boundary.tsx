import { Modal } from '@mantine/core';
import { Component, type ReactNode } from 'react';
import { Failure } from '../ui';

interface Props {
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that breaks leaves the page and its halt button standing. */
export class DialogBoundary extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <Modal opened title="This dialog could not be shown" onClose={this.props.onClose}>
        <Failure error={error} />
      </Modal>
    );
  }
}

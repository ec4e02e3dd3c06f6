import { Button, type ButtonProps } from '@mantine/core';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { download } from '../api/download';
import { useTask } from '../api/hooks';
import { Failure } from '../ui';

export function DownloadButton({
  path,
  ...button
}: { path: string | (() => string) } & ButtonProps): ReactNode {
  const task = useTask(download);
  return (
    <>
      <Button
        variant="default"
        leftSection={<Download size={14} aria-hidden />}
        loading={task.isPending}
        onClick={() => task.mutate(typeof path === 'string' ? path : path())}
        {...button}
      />
      <Failure error={task.error} />
    </>
  );
}

/** For a list, whose matches can be had in both formats. */
export function ExportButtons({
  pathOf,
  disabled,
}: {
  pathOf: (format: string) => string;
  disabled: boolean;
}): ReactNode {
  return (
    <>
      <DownloadButton path={() => pathOf('csv')} disabled={disabled}>
        Export CSV
      </DownloadButton>
      <DownloadButton path={() => pathOf('jsonl')} disabled={disabled}>
        JSON Lines
      </DownloadButton>
    </>
  );
}

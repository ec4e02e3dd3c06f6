import { Button } from '@mantine/core';
import type { ReactNode } from 'react';

interface ClearFiltersProps {
  names: readonly string[];
  onChange: (cleared: Record<string, string>) => void;
}

export function ClearFilters({ names, onChange }: ClearFiltersProps): ReactNode {
  return (
    <Button
      variant="subtle"
      size="compact-xs"
      onClick={() => onChange(Object.fromEntries(names.map((name) => [name, ''])))}
    >
      Clear filters
    </Button>
  );
}

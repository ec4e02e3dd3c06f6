// What a proposal left behind for later decisions: in its session's memory, and in budgets.
import type { BudgetShare, MemoryWrite } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';

export function memoryWritesIn(proposalEvents: LedgerEvent[]): MemoryWrite[] {
  return proposalEvents
    .filter((event) => event.type === 'Remembered')
    .flatMap(({ position, data, content }) =>
      data.names.map((name, index) => ({
        ...content?.writes[index],
        position,
        name,
        unknown: data.unknown?.includes(name) ?? false,
      })),
    );
}

export function budgetSharesIn(proposalEvents: LedgerEvent[]): BudgetShare[] {
  return proposalEvents
    .filter((event) => event.type === 'BudgetSpent')
    .flatMap(({ position, data, content }) =>
      data.budgets.map((budget, index) => {
        const { amount, per } = content.shares[index] ?? {};
        return { position, budget, amount, per, shadow: data.shadow ?? false };
      }),
    );
}

/** How a stored expression's meaning differs from version 1 of the kernel's rules, in sentences. */
export const expressionChanges: (source: string) => string[] = () => [];

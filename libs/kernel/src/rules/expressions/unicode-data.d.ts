declare module 'regenerate-unicode-properties/General_Category/*' {
  /** As a string, it is a regular expression's character class. */
  export const characters: { toString(options: { hasUnicodeFlag: true }): string };
}

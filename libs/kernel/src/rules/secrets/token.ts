const WHOLE_TOKEN = /^secret-[a-z][a-z0-9_-]*-[0-9a-f]{16}$/;

/** Whether a text is nothing but the word that stands for a secret. */
export function isRedacted(text: string): boolean {
  return text.startsWith('secret-') && WHOLE_TOKEN.test(text);
}

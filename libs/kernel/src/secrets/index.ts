export { exposedKeysOf, hashKey, ownerOfKey } from './exposed-keys';
export { redactedEventsFor, redactInput } from './inputs';
export { secretName } from './names';
export { secretPatternsOf } from './patterns';
export { Redactor, type RedactionKeys } from './redactor';
export { asFirstStored, isSameUnredacted } from './sent-again';
export { SecretRewriter } from './secret-rewriter';

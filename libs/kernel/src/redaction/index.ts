export { exposedKeysOf, exposureOf, hashKey, ownerOfKey } from './exposed-keys';
export { redactedEventsFor, redactInput } from './inputs';
export { secretName } from '../rules/secrets/names';
export { secretPatternsOf } from '../rules/secrets/patterns';
export { Redactor, type RedactionKeys } from '../rules/secrets/redactor';
export { asFirstStored, isSameUnredacted } from './sent-again';
export { SecretRewriter } from './secret-rewriter';

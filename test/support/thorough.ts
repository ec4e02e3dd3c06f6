/** Adds the repeats that CI has no time for. */
export const IS_THOROUGH = process.env.DOCKET_TEST_THOROUGH === '1';

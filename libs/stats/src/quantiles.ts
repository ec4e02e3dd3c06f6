// Apart from their users, so that the build can bundle them: see scripts/bundle-quantiles.mjs.
export { default as betaQuantile } from '@stdlib/stats-base-dists-beta-quantile';
export { default as normalQuantile } from '@stdlib/stats-base-dists-normal-quantile';

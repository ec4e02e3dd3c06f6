export { DEFAULT_LIMITS, limitHeapGrowth, SettingsError, type Settings } from '@docket/engine';
export { migrateDatabase } from './platform/database/migrate';
export { moveLedger } from './platform/database/move';
export { openKurrent } from './platform/kurrent/open-kurrent';
export { readSettings, type ServeFlags } from './platform/settings/settings';
export { startServer, type RunningServer } from './server';

// The whole of a worker thread: it applies pages to the views, on a connection of its own.
import { workerData } from 'piscina';
import { DataSource, type DataSourceOptions } from 'typeorm';
import { PAGE_TASKS } from './apply-page';
import type { PageRequest } from './page-thread';
import { limitCache } from './queries';
import { TABLES } from './views';

const source = new DataSource({ ...(workerData as DataSourceOptions), entities: TABLES });

export default async function serve(request: PageRequest): Promise<boolean> {
  try {
    if (!source.isInitialized) await limitCache(await source.initialize());
    if (request === 'close') await source.destroy();
    if (typeof request === 'string') return true;
    const { task, workspace, positions, leaves, contents, erasures } = request;
    const page = leaves.map((leaf, n) => ({
      position: positions[n] as number,
      leaf,
      content: contents[n],
      erasure: erasures[n],
    }));
    return await source.transaction((manager) => PAGE_TASKS[task](manager, workspace, page));
  } catch (error) {
    // TypeORM's own holds the statement's values, and would lose its message on the way.
    throw new Error((error as Error).message);
  }
}

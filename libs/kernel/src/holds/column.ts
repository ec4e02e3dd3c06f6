const CHUNK = 4096;

/** A number for each position, in a few bytes. One that was never set is 0. */
export class Column {
  private readonly chunks: (Uint32Array | Float64Array)[] = [];

  constructor(private readonly Chunk: typeof Uint32Array | typeof Float64Array = Uint32Array) {}

  get(position: number): number {
    return this.chunks[Math.floor(position / CHUNK)]?.[position % CHUNK] ?? 0;
  }

  set(position: number, value: number): void {
    (this.chunks[Math.floor(position / CHUNK)] ??= new this.Chunk(CHUNK))[position % CHUNK] = value;
  }
}

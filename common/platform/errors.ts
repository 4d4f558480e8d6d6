/** A failure that the user can act on. Its message is one line that names the cause and the remedy. */
export class DowserError extends Error {
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** A flag, variable, setting or input file is wrong. */
export class InputError extends DowserError {}

/** Another process is writing the same data. */
export class BusyError extends DowserError {}

/** The disk is full or cannot be written to. What it holds is not damaged. */
export class DiskError extends DowserError {}

/** Stored bytes are missing or fail their checksum. */
export class DamagedDataError extends DowserError {}

export class UnknownFormatError extends DowserError {
  constructor(path: string, found: unknown, supported: number, otherwise = 'name another folder with --data') {
    super(
      `${path} has format version ${String(found)}, and this Dowser reads version ${supported}. ` +
        `Nothing was changed; upgrade Dowser, or ${otherwise}.`,
    );
  }
}

/** A service of the cluster is down, or refuses. A worker that has begun waits for it; see `retry`. */
export class ServiceError extends DowserError {}

/** One page is past a limit. It is skipped, and all else goes on. */
export class PageRefusedError extends DowserError {}

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { WrappedPdfiumModule } from '@embedpdf/pdfium';
import { PageRefusedError } from '../../platform/errors.js';
import { DOCUMENT_LIMITS } from '../limits.js';
import { damaged } from '../unreadable.js';

/** WebAssembly never gives memory back, so an instance that has grown past this is not used again. */
const KEPT_MEMORY_BYTES = 128 << 20;

/** PDFium, built without JavaScript and XFA. As WebAssembly it reaches no file and no network. */
export type Pdfium = WrappedPdfiumModule;

interface Instance {
  library: Pdfium;
  ranOutOfMemory: boolean;
}

let compiled: Promise<WebAssembly.Module> | undefined;
let idle: Instance | undefined;

/** The memory's buffer is replaced whenever it grows, so a view of it must not be kept over a call. */
export const heapOf = ({ pdfium }: Pdfium): Uint8Array => (pdfium as unknown as { HEAPU8: Uint8Array }).HEAPU8;

/** Lends an instance of the library. One that has failed is thrown away, since its memory may be in any state. */
export async function withPdfium<Result>(use: (library: Pdfium) => Result): Promise<Result> {
  let instance = idle;
  idle = undefined;
  instance ??= await instantiate();
  const tooLarge = (): Error =>
    new PageRefusedError(`it takes more than ${DOCUMENT_LIMITS.pdfMemoryBytes >> 20} MiB of memory to read`);
  let result;
  try {
    result = use(instance.library);
  } catch (error) {
    if (instance.ranOutOfMemory) throw tooLarge();
    throw error instanceof WebAssembly.RuntimeError ? damaged('PDF') : error;
  }
  if (instance.ranOutOfMemory) throw tooLarge();
  if (heapOf(instance.library).length <= KEPT_MEMORY_BYTES) idle = instance;
  return result;
}

async function instantiate(): Promise<Instance> {
  compiled ??= readFile(createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm')).then((code) =>
    WebAssembly.compile(code),
  );
  const [{ init }, code] = await Promise.all([import('@embedpdf/pdfium'), compiled]);
  const state = { ranOutOfMemory: false };
  const library = await init({
    print: () => {},
    printErr: () => {},
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
      const grow = imports.env.emscripten_resize_heap as (bytes: number) => boolean;
      imports.env.emscripten_resize_heap = (bytes: number): boolean => {
        if (bytes >>> 0 <= DOCUMENT_LIMITS.pdfMemoryBytes) return grow(bytes);
        state.ranOutOfMemory = true;
        return false;
      };
      // The library is not ready for its instance until this has returned.
      const instance = new WebAssembly.Instance(code, imports);
      queueMicrotask(() => receive(instance));
      return {};
    },
  });
  library.PDFiumExt_Init();
  return Object.assign(state, { library });
}

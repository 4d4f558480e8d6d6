import { readFileSync } from 'node:fs';
import { DowserError } from '../errors.js';

const PAGE_BYTES = 65_536;
const modules = new Map<string, WebAssembly.Module>();

/**
 * An inner loop in WebAssembly, which has the vector instructions that JavaScript lacks. Its source is the `.as.ts`
 * file of the same name. It sees only its own memory, whose layout is up to the caller.
 */
export class Kernel<Functions> {
  readonly functions: Functions;
  /** The first address that the kernel's own constants leave free. */
  readonly base = PAGE_BYTES;
  private readonly memory = newMemory();
  private size = PAGE_BYTES;

  /** `host` has the functions that the kernel declares in a file named `host.ts`. */
  constructor(file: URL, host: WebAssembly.ModuleImports = {}) {
    const module = modules.get(file.href) ?? new WebAssembly.Module(readFileSync(file));
    modules.set(file.href, module);
    this.functions = new WebAssembly.Instance(module, { env: { memory: this.memory }, host }).exports as Functions;
  }

  get buffer(): ArrayBuffer {
    return this.memory.buffer;
  }

  /** Makes the addresses below `end` usable. True if the memory grew, which empties all views of the old `buffer`. */
  reserve(end: number): boolean {
    if (end <= this.size) return false;
    const pages = Math.ceil((end - this.size) / PAGE_BYTES);
    this.memory.grow(pages);
    this.size += pages * PAGE_BYTES;
    return true;
  }
}

function newMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1 });
  } catch (cause) {
    // Node reserves 10 GB of addresses for each, which takes no real memory.
    const remedy = 'Lift the limit of `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler.';
    throw new DowserError(`There is too little address space for WebAssembly. ${remedy}`, { cause });
  }
}

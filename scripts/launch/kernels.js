import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import asc from 'assemblyscript/asc';

// A kernel has no garbage collector: it and its caller lay out its memory themselves.
// `--debug` only keeps the names of its functions, for profiles and stack traces.
const OPTIONS = '--runtime stub --importMemory --enable simd -O3 --debug --noAssert --use abort='.split(' ');

/** Compiles each AssemblyScript file `name.as.ts` to `name.wasm`, in its place under `output`. */
export async function compileKernels(root, files, output) {
  for (const file of files) {
    const target = join(output, file.replace(/\.as\.ts$/, '.wasm'));
    mkdirSync(dirname(target), { recursive: true });
    const { error, stderr } = await asc.main([file, '--baseDir', root, '--outFile', target, ...OPTIONS]);
    if (error) {
      console.error(stderr.toString());
      throw new Error(`${file} does not compile.`);
    }
  }
}

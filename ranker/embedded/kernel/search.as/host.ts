/** What the kernel asks of KernelMemory. */

/** Copies verified bytes of an index file to `target`. */
export declare function readFile(file: i32, offset: f64, length: i32, target: usize): void;

/** The term set whose places a list of this one shares. */
export declare function openStem(set: usize, list: i32): usize;

// What the kernels ask of the classes that own them.
import { List } from './memory';

/** Fills a list with the next block of a file's dictionary, unless there is none. */
export declare function readBlock(file: u32, target: List): bool;

/** Fills a list with at least so many bytes from an offset of a file. */
export declare function readWindow(file: u32, target: List, offset: f64, bytes: usize): void;

/** Fills `foldings`, and gives the count of the parts among them. */
export declare function fold(start: usize, end: usize): i32;

/** Fills `reply`. */
export declare function stem(start: usize, end: usize): void;

/** Fills `reply` with the terms of the symbols in a gap of the current text. */
export declare function findSymbols(from: usize, to: usize): void;

export declare function randomBits(): u32;

export declare function classify(codePoint: u32): u32;

// What the kernel asks of HtmlReader. A call about an element is about the attributes that were read last.
import { Question, Suspicion, Verdict } from '../vocabulary';
import { Tag } from './Tag';

/** Throws. */
export declare function refuseNesting(limit: i32): void;
/** Writes a text without its character references at `target`, and gives its length. */
export declare function decode(start: i32, end: i32, isAttribute: bool, target: i32): i32;
export declare function answer(question: Question, start: i32, end: i32): i32;

export declare function open(tag: Tag, depth: i32): void;
export declare function close(tag: Tag, depth: i32): void;
export declare function text(start: i32, end: i32): void;

/** For an element that may say something about its page. Gives whether it is a `<link>` to another page. */
export declare function describe(tag: Tag, line: i32, inNoscript: bool): bool;
export declare function drops(tag: Tag, depth: i32): bool;
export declare function keeps(tag: Tag, depth: i32): bool;
export declare function judge(suspicion: Suspicion, start: i32, end: i32, followsWord: bool): Verdict;
/** Where in a line the links to edit it begin, or 0. */
export declare function findActionLinks(start: i32, end: i32): i32;
/** `isInLink` says that it leads to another page. Gives whether its text waits for the end of the line. */
export declare function addPicture(isInLink: bool): bool;
export declare function placePictures(hasRoom: bool): void;

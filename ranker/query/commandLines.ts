/** `--force` and `-l`. */
const SURE_OPTION = /(?<!\S)(?:--\w|-[a-z](?![\p{L}\p{N}:+#]))/iu;
/** `-rf` is an option, but `-uk` beside `-car` is one more exclusion. */
const TWO_LETTERS = /(?<!\S)-[a-z]{2}(?![\p{L}\p{N}:+#])/iu;
const LONGER_WORD = /(?<!\S)-\p{L}{3,}(?![\p{L}:])/u;
/** Commands whose long options, or runs of short ones, have a single hyphen. `find` is one only before a path. */
const COMMAND =
  /^\s*(?:\$ )?(?:sudo )?(?:(?:ls|rm|cp|tar|grep|ps|gcc|g\+\+|clang|javac|curl|wget|ssh|rsync|netstat|ffmpeg|openssl) |find +(?:[.~$]|\S*\/)).*-/;

/** Whether the hyphens of a query start options rather than exclusions, as far as its text alone tells. */
export function looksLikeCommandLine(query: string): boolean {
  return SURE_OPTION.test(query) || COMMAND.test(query) || (TWO_LETTERS.test(query) && !LONGER_WORD.test(query));
}

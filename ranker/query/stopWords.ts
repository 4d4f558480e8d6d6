/** English and Chinese words that carry the grammar of a question rather than its subject. Only sentences go without them. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any anyone are as at be because been before being between both but by can
  could did do does doing done during each either for from had has have having he her here his how i if in into is it
  its just may me might more most much must my no nor not of on only or other our over please s shall she should so
  some such t than that the their them then there these they this those through to too under up upon us very was we
  were what when where whether which while who whom whose why will with would you your
  的 了 在 和 是 有 与 及 或 着 之 吗 呢`.split(/\s+/),
);

// What the reader's kernel and its host tell each other. Both compile this file, so it holds only enums.

/** What the markup of an element suggests that it is. */
export enum Suspicion {
  none,
  lineNumber,
  lineNumbers,
  icon,
  symbol,
  label,
  control,
  fragmentLink,
}

/** What becomes of the text of a suspect element. */
export enum Verdict {
  keep,
  setAside,
  drop,
}

/** What the markup of a block suggests that it holds. A `header` is a banner only outside the content. */
export enum RegionHint {
  unknown,
  none,
  main,
  article,
  header,
  boilerplate,
}

/** What the kernel asks about the value of an attribute. */
export enum Question {
  suspicion,
  namesBoilerplate,
  namesContent,
  regionHint,
  isNavigation,
  isPresentation,
  isTooltip,
  isTrue,
  isNofollow,
  columnSpan,
  isShadowRoot,
  isHtmlType,
  isLinkedData,
  isPictureFile,
}

/** What the kernel has made of a page. */
export enum Output {
  text,
  verbatim,
  codes,
  levels,
  anchors,
  definitions,
  emphasis,
  titles,
  linkedData,
  hrefs,
  linkTexts,
}

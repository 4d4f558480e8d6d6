/** These functions run inside a page, so they can use nothing from outside themselves. */

export interface PageState {
  /** Changes with the text and the links, but not with a clock or a counter. */
  signature: string;
  /** It has nothing to read yet, or says that it is loading. */
  isWaiting: boolean;
  /** A timer is due that may well bring content. */
  hasTimer: boolean;
}

type Watched = Window & { dowserTimers?: Map<number, number> };

/** Runs before the page's own scripts. It takes away what a crawler has no use for, and notes the timers. */
export function preparePage(): void {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'RTCDataChannel', 'WebTransport', 'SharedWorker'])
    Reflect.deleteProperty(window, name);
  window.open = () => null;
  window.print = () => {};

  // A timer that a long chain of timers has set is an animation or a poll.
  const longestChain = 3;
  const timers = new Map<number, number>();
  const [set, clear] = [window.setTimeout.bind(window), window.clearTimeout.bind(window)];
  let chain = 0;
  Object.defineProperty(window, 'dowserTimers', { value: timers });
  Reflect.set(window, 'setTimeout', (handler: TimerHandler, delay = 0, ...rest: unknown[]): number => {
    if (typeof handler !== 'function') return set(handler, delay, ...rest);
    const own = chain + 1;
    const id = set(() => {
      timers.delete(id);
      chain = own;
      try {
        Reflect.apply(handler, window, rest);
      } finally {
        chain = 0;
      }
    }, delay);
    if (own <= longestChain) timers.set(id, Number(delay) || 0);
    return id;
  });
  Reflect.set(window, 'clearTimeout', (id: number): void => {
    timers.delete(id);
    clear(id);
  });
}

/** A page that submits a form stops loading, even if the request is refused. */
export function disableForms(): void {
  HTMLFormElement.prototype.submit = () => {};
  window.addEventListener('submit', (event) => event.preventDefault(), true);
}

/** Lets the page finish the work that it has in hand, and then looks at it. */
export async function inspectPage(): Promise<PageState> {
  await new Promise((resolve) => requestAnimationFrame(resolve));
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 100 }));
  const unread = 'script, style, noscript, template, [hidden]';
  const around = 'nav, aside, footer, body > header, [role=navigation], [role=banner], a';
  const loadingNotice =
    /^(?:loading|please wait|laden|wird geladen|chargement|cargando|загрузка|加载中|読み込み中)(?: \S+){0,2}?\s*(?:\.{3}|…)?$/i;
  let [hash, content, isLoading] = [0, 0, false];
  const read = (parent: Node, isAround: boolean): void => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Element && !node.matches(unread)) {
        const isAside = isAround || node.matches(around);
        isLoading ||= node.ariaBusy === 'true' && node.checkVisibility();
        if (node.shadowRoot) read(node.shadowRoot, isAside);
        read(node, isAside);
      } else if (node instanceof Text) {
        const text = node.data.trim();
        hash = (Math.imul(hash, 31) + text.replace(/\d+/g, '').length) | 0;
        if (!isAround) content += text.length;
        isLoading ||=
          !isAround && text.length < 40 && loadingNotice.test(text) && node.parentElement?.checkVisibility() === true;
      }
    }
  };
  if (document.body) read(document.body, false);
  // The less there is to read, the longer a timer is worth waiting for.
  const isBrief = content < 600;
  const longestDelay = isBrief ? 3000 : 300;
  const delays = [...((window as Watched).dowserTimers?.values() ?? [])];
  return {
    signature: `${location.href} ${hash} ${document.links.length}`,
    isWaiting: document.readyState === 'loading' || content === 0 || (isLoading && isBrief),
    hasTimer: delays.some((delay) => delay <= longestDelay),
  };
}

/** The page as HTML that needs no script, shadow trees included. Null if that is longer than `limit`. */
export function serialisePage({ url, limit }: { url: string; limit: number }): string | null {
  const shadowRoots: ShadowRoot[] = [];
  const tidy = (root: Document | ShadowRoot): void => {
    for (const element of root.querySelectorAll('*')) {
      if (element.shadowRoot && shadowRoots.push(element.shadowRoot)) tidy(element.shadowRoot);
      if (element.matches('noscript, meta[charset], meta[http-equiv=content-type i]')) element.remove();
      else if (element instanceof HTMLAnchorElement && /^#[/!].*[?#]/.test(element.hash)) dropSection(element);
    }
  };
  // A route has no room for a fragment, so applications name a section of this page in a parameter, or after a second #.
  const dropSection = (link: HTMLAnchorElement): void => {
    const [route, query = ''] = link.hash.slice(1).split('#', 1)[0].split('?');
    const isHere = location.hash.slice(1).split(/[?#]/, 1)[0] === route || (route === '/' && location.hash === '');
    const isSection = (value: string): boolean => isHere && /\D/.test(value) && document.getElementById(value) !== null;
    const kept = query
      .split('&')
      .filter((pair) => ![...new URLSearchParams(pair).values()].some(isSection))
      .join('&');
    link.hash = kept === '' ? route : `${route}?${kept}`;
  };
  tidy(document);
  const root = document.documentElement;
  const prelude = document.createElement('meta');
  prelude.setAttribute('charset', 'utf-8');
  document.head?.prepend(prelude);
  // The page is stored under the address that was asked for, whatever its scripts have made of that.
  if (location.pathname !== new URL(url).pathname && !document.querySelector('base[href]'))
    prelude.after(Object.assign(document.createElement('base'), { href: location.pathname }));
  const inner = root.getHTML ? root.getHTML({ shadowRoots }) : root.innerHTML;
  const html = `<!doctype html>${(root.cloneNode() as Element).outerHTML.replace(/<\/html>$/, '')}${inner}</html>`;
  return html.length > limit ? null : html;
}

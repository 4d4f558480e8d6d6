import { page, redirect, serveSite } from './sites.js';

const word = (number) => number.toString(26).replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 26)));

/** A site with links, copies, redirects and dead ends. Setting `edition` to 2 changes, adds and drops some pages. */
export async function serveChangingSite(size) {
  const site = await serveSite({
    '*': ({ url }) => {
      const [, kind, name] = url.split('/');
      const number = Number(name ?? 0);
      const isRevised = site.edition === 2;
      if (kind === 'old') return redirect(`/page/${number}`, 301);
      if (number >= size + (isRevised ? 4 : 0) || (isRevised && number % 9 === 8)) return { status: 404 };
      const text = `common w${word(number)} group${number % 5} ${isRevised && number % 4 === 1 ? 'revised' : 'first'}`;
      const children = [2 * number + 1, 2 * number + 2].map((child) => `/${child % 7 === 0 ? 'old' : 'page'}/${child}`);
      return page(
        text,
        ...children,
        `/page/${(number * 7) % size}`,
        ...(number % 6 === 0 ? [`/printable/${number}`] : []),
      );
    },
  });
  site.edition = 1;
  return site;
}

import type { Attributes } from './Attributes.js';
import type { ElementVisitor, Tag } from './ElementVisitor.js';
import type { HtmlReader } from './HtmlReader.js';

const ASIDE_TAGS = new Set(['header', 'nav', 'aside', 'footer', 'dialog', 'template']);
const ASIDE_ROLES = new Set(['banner', 'navigation', 'complementary', 'contentinfo', 'dialog', 'menu']);
const ASIDE_NAME =
  /(?:^|\s)(?:(?:site|page|top)[-_]?)?(?:hidden|hide|d-none|modal|popup|dropdown\S*|header|masthead|navbar|topbar|sidebar|footer)(?:\s|$)/i;
const NOT_DISPLAYED = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const NOWHERE = -1;

/**
 * Whether a page puts a sign-in form before its reader, and not just in its header or a closed dialog. A form with
 * several password fields changes a password.
 */
export function showsSignInForm(reader: HtmlReader): boolean {
  const finder = new PasswordFieldFinder();
  reader.walk(finder);
  return finder.isFound || finder.fieldsInForm === 1;
}

class PasswordFieldFinder implements ElementVisitor {
  isFound = false;
  fieldsInForm = 0;
  private asideDepth = NOWHERE;

  open(tag: Tag, attributes: Attributes, depth: number): void {
    if (this.asideDepth !== NOWHERE) return;
    if (tag.name === 'input') {
      const isPassword = attributes.keyword('type') === 'password' && !isAside(tag, attributes);
      if (isPassword) this.fieldsInForm += attributes.lists('autocomplete', 'new-password') ? 2 : 1;
    } else if (tag.name !== 'html' && tag.name !== 'body' && isAside(tag, attributes)) {
      this.asideDepth = depth;
    }
  }

  close(tag: Tag, depth: number): void {
    if (depth === this.asideDepth) this.asideDepth = NOWHERE;
    if (tag.name !== 'form') return;
    this.isFound ||= this.fieldsInForm === 1;
    this.fieldsInForm = 0;
  }

  text(): void {}
}

function isAside(tag: Tag, attributes: Attributes): boolean {
  if (ASIDE_TAGS.has(tag.name)) return true;
  if (attributes.isEmpty) return false;
  return (
    attributes.has('hidden') ||
    attributes.keyword('aria-hidden') === 'true' ||
    ASIDE_ROLES.has(attributes.keyword('role')) ||
    NOT_DISPLAYED.test(attributes.keyword('style')) ||
    ASIDE_NAME.test(`${attributes.keyword('class')} ${attributes.keyword('id')}`)
  );
}

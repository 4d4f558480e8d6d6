import type { DOMWindow } from 'jsdom';
import { loadLate, parseWebUrl } from '../../../common/index.js';

const UNTYPED = ['hidden', 'submit', 'button', 'image', 'reset'];
const SUBMITTERS = 'button:not([type=button i]):not([type=reset i]), input[type=submit i], input[type=image i]';

type Control = HTMLInputElement;

export interface Submission {
  url: string;
  isPost: boolean;
  isMultipart: boolean;
  entries: [name: string, value: string][];
  /** The given fields that the form shows. */
  filled: string[];
  /** The values among them that are passwords. */
  passwords: string[];
}

/** The forms of a fetched page. None of its scripts is run, and nothing that it names is loaded. */
export class FormPage {
  private readonly window: DOMWindow;

  constructor(
    html: string,
    readonly url: string,
    readonly encoding: string,
  ) {
    const { JSDOM, VirtualConsole } = loadLate<typeof import('jsdom')>('jsdom');
    this.window = new JSDOM(html, { url, virtualConsole: new VirtualConsole() }).window;
    for (const script of this.window.document.querySelectorAll('script, style')) script.remove();
  }

  get text(): string {
    return this.window.document.body.textContent.replace(/\s+/g, ' ');
  }

  /** What a user could fill in. */
  get fieldNames(): string[] {
    return [...new Set(this.forms.flatMap((form) => shownControls(form).map(({ name }) => name)))];
  }

  isPasswordField(name: string): boolean {
    return this.forms.flatMap(shownControls).some((control) => control.name === name && isPassword(control));
  }

  /** The form that shows most of the fields, filled in. Of two such, the shorter one signs in, and the other registers. */
  fill(fields: Record<string, string>): Submission | undefined {
    const given = (form: HTMLFormElement): Control[] =>
      shownControls(form).filter(({ name }) => Object.hasOwn(fields, name));
    const [form] = this.forms
      .filter((each) => given(each).length > 0 && shownControls(each).filter(isPassword).length <= 1)
      .sort((a, b) => given(b).length - given(a).length || typedControls(a).length - typedControls(b).length);
    if (!form) return undefined;
    const submission = this.submissionOf(form, fields);
    const named = controlsOf(form).filter(({ name }) => Object.hasOwn(fields, name));
    const filled = [...new Set(named.map(({ name }) => name))];
    const others = submission.entries.filter(([name]) => !filled.includes(name));
    return {
      ...submission,
      entries: [...others, ...filled.map((name): [string, string] => [name, fields[name]])],
      filled,
      passwords: named.filter(isPassword).map(({ name }) => fields[name]),
    };
  }

  /** The form by which an identity provider hands the visitor back to `origin`. It has nothing to fill in. */
  handover(origin: string): Submission | undefined {
    const [form, second] = this.forms;
    if (!form || second || shownControls(form).length > 0 || new URL(this.url).origin === origin) return undefined;
    const submission = this.submissionOf(form, {});
    return submission.isPost && new URL(submission.url).origin === origin ? submission : undefined;
  }

  private get forms(): HTMLFormElement[] {
    return [...this.window.document.forms];
  }

  /** As the Enter key would send it, unless the user has named another button among the fields. */
  private submissionOf(form: HTMLFormElement, fields: Record<string, string>): Submission {
    const buttons = controlsOf(form).filter((control) => control.matches(SUBMITTERS));
    const button = buttons.find(({ name }) => Object.hasOwn(fields, name)) ?? buttons.at(0);
    const attribute = (name: string): string => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
    const action = attribute('action') === '' ? undefined : parseWebUrl(attribute('action'), form.baseURI);
    return {
      url: action?.href ?? this.url,
      isPost: /^post$/i.test(attribute('method').trim()),
      isMultipart: /^multipart\//i.test(attribute('enctype')),
      entries: [...new this.window.FormData(form, button)].map(([name, value]) => [
        name,
        typeof value === 'string' ? value : '',
      ]),
      filled: [],
      passwords: [],
    };
  }
}

const isPassword = ({ type }: Control): boolean => type === 'password';

function controlsOf(form: HTMLFormElement): Control[] {
  const all = form.ownerDocument.querySelectorAll<Control>('input, select, textarea, button');
  return [...all].filter((control) => control.form === form);
}

const shownControls = (form: HTMLFormElement): Control[] =>
  controlsOf(form).filter(({ name, type }) => name !== '' && !UNTYPED.includes(type));

const typedControls = (form: HTMLFormElement): Control[] =>
  shownControls(form).filter(({ type }) => type !== 'checkbox');

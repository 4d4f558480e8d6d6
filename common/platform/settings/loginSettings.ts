import * as v from 'valibot';
import { InputError } from '../errors.js';
import { section, someText } from './definition.js';

const ONE_ASCII_LINE = /^[\t\x20-\x7e]*$/;
const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)\}/g;

const headerName = v.pipe(v.string(), v.trim(), v.regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is not a valid name'));
export const headerValue = v.pipe(
  v.string('must be text'),
  v.trim(),
  v.regex(ONE_ASCII_LINE, 'must be one line of ASCII text'),
);
const namedValues = v.record(headerName, headerValue, 'must be an object of names and values');
const fieldValue = v.pipe(v.union([v.string(), v.number()], 'must be text'), v.transform(String));

export const loginSettings = section({
  username: v.optional(someText),
  password: v.optional(v.string('must be text')),
  headers: v.optional(namedValues),
  cookies: v.optional(namedValues),
  form: v.optional(
    section({
      url: someText,
      fields: v.pipe(
        v.record(v.pipe(v.string(), v.trim()), fieldValue, 'must be an object of names and values'),
        v.check((fields) => Object.keys(fields).length > 0, 'must name the fields to fill in'),
      ),
    }),
  ),
});

export type Login = v.InferOutput<typeof loginSettings>;

/** Puts the value of an environment variable in the place of each `${NAME}`. `$${NAME}` stands for those very letters. */
export function withVariables(
  { username, password, headers, cookies, form }: Login,
  variables: Readonly<Record<string, string | undefined>>,
  site: string,
): Login {
  const expand = (text: string, isHeader = false): string =>
    text.replace(VARIABLE, (whole, escape: string, name: string) => {
      if (escape) return whole.slice(1);
      // A variable that was read from a file often ends in a line break.
      const value = variables[name]?.replace(/[\r\n]+$/, '');
      if (!value) throw new InputError(`The login for ${site} needs the environment variable ${name}. Set it.`);
      if (isHeader && !ONE_ASCII_LINE.test(value))
        throw new InputError(`The variable ${name}, in the login for ${site}, must be one line of ASCII text.`);
      return value;
    });
  const expandAll = (values: Record<string, string>, isHeader: boolean): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value, isHeader)]));
  return {
    username: username && expand(username),
    password: password && expand(password),
    headers: headers && expandAll(headers, true),
    cookies: cookies && expandAll(cookies, true),
    form: form && { url: form.url, fields: expandAll(form.fields, false) },
  };
}

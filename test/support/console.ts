import { signIn, unescaped, visitor } from './principal.ts';

function attributesOf(tag: string): Record<string, string> {
  const pairs = [...tag.matchAll(/\s([\w-]+)(?:="([^"]*)")?/g)];
  return Object.fromEntries(pairs.map(([, name, value = '']) => [name, unescaped(value)]));
}

/** What a browser would send for a form that nobody has touched. */
function fieldsOf(form: string): Record<string, string | string[]> {
  const fields = {};
  for (const [, tag, area, text, select, options] of form.matchAll(
    /<input([^>]*)>|<textarea([^>]*)>(.*?)<\/textarea>|<select([^>]*)>(.*?)<\/select>/gs,
  )) {
    const control = attributesOf(tag ?? area ?? select);
    const isUnticked = ['checkbox', 'radio'].includes(control.type) && !('checked' in control);
    if (isUnticked || control.type === 'file' || control.name === 'csrf') continue;
    const choices = (options?.match(/<option[^>]*>/g) ?? []).map(attributesOf);
    const chosen = choices.find((option) => 'selected' in option) ?? choices[0] ?? control;
    const value = area ? unescaped(text) : (chosen.value ?? '');
    fields[control.name] = control.name in fields ? [fields[control.name], value].flat() : value;
  }
  return fields;
}

/** A visitor whose pages know their links and forms. */
export function consoleVisitor(server, browser = visitor(server.url)) {
  function readPage(page) {
    const forms = [...page.html.matchAll(/<form([^>]*method="post"[^>]*)>(.*?)<\/form>/gs)]
      .map(([, tag, content]) => ({ action: attributesOf(tag).action ?? page.path, fields: fieldsOf(content) }))
      .filter(({ action }) => action !== '/signout');
    const named = (name: string) => forms.find(({ action }) => action.split('?')[0].endsWith(name));
    return {
      ...page,
      forms,
      links: [...page.html.matchAll(/<a( [^>]*)>/g)].map(([, tag]) => attributesOf(tag).href),
      valuesOf: (name: string) => named(name).fields,
      /** Sends the first form of that name as the page filled it in. A change to `undefined` unticks a box. */
      submit(name: string, changes = {}) {
        const { action, fields } = named(name);
        const typed = Object.entries({ ...fields, ...changes }).filter(([, value]) => value !== undefined);
        return send(action, Object.fromEntries(typed));
      },
    };
  }
  const send = async (action: string, fields, headers?) => readPage(await browser.post(action, fields, headers));
  return { cookies: browser.cookies, open: async (path: string) => readPage(await browser.get(path)), send };
}

export async function signInToConsole(server, email: string) {
  return { email, ...consoleVisitor(server, await signIn(server, email)) };
}

/** What a person's browser does with the pages, without Chromium: keeps cookies, follows redirects, sends forms. */
export function visitor(url: string) {
  const cookies = new Map<string, string>();
  let csrf;

  async function send(target: string, init: RequestInit = {}) {
    const at = new URL(target, url);
    const cookie = [...cookies].map(([name, value]) => `${name}=${value}`).join('; ');
    const response = await fetch(at, { ...init, redirect: 'manual', headers: { cookie, ...init.headers } });
    const html = await response.text();
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      cookies.set(name, value);
    }
    if (response.status === 303 || response.status === 302)
      return send(new URL(response.headers.get('location'), at).href);
    csrf = /name="csrf" value="([^"]+)"/.exec(html)?.[1] ?? csrf;
    return {
      status: response.status,
      path: at.pathname + at.search,
      html,
      text: textOf(html),
      headers: response.headers,
    };
  }

  return {
    cookies,
    /** A reply is `{status, path, html, text, headers}`, after any redirects. */
    get: (target: string, headers?) => send(target, { headers }),
    /** Adds the CSRF field of the last page that had one. An array repeats a field, and a File makes it multipart. */
    post(target: string, fields = {}, headers?) {
      const entries = Object.entries({ ...(csrf && { csrf }), ...fields }).flatMap(([name, value]) =>
        [value].flat().map((one) => [name, one]),
      );
      const body = entries.some(([, value]) => value instanceof Blob) ? new FormData() : new URLSearchParams();
      for (const [name, value] of entries) body.append(name, value);
      return send(target, { method: 'POST', body, headers });
    },
  };
}

export function unescaped(html: string) {
  return html.replaceAll('&quot;', '"').replaceAll('&lt;', '<').replaceAll('&amp;', '&');
}

/** What a reader sees, on one line. */
export function textOf(html: string) {
  const shown = html.replace(/<(head|script)>.*?<\/\1>|<script .*?<\/script>|<\/?(?:bdi|time|a|code)\b[^>]*>/gs, '');
  return unescaped(shown.replace(/<[^>]+>/g, ' '))
    .replace(/\s+/g, ' ')
    .trim();
}

/** Sends what is due, and gives all the mail that has reached an address, oldest first. */
export async function inbox(server, address = 'owner@example.com') {
  await server.work();
  return server.smtp.messages.filter((message) => message.to.value[0].address === address);
}

export function linkIn(message): string | undefined {
  return /^https?:\/\/\S+$/m.exec(message.text)?.[0];
}

/** The link that a principal was mailed for an approval. */
export async function reviewLink(server, approvalId: string, address?: string) {
  const links = (await inbox(server, address)).map(linkIn);
  const link = links.find((candidate) => candidate?.includes(`/review/${approvalId.slice('apr_'.length)}`));
  if (!link) throw new Error(`No link to ${approvalId} was mailed`);
  return link;
}

/** Opens the mailed link, reads what the page asks for, types it and presses Approve. Gives the page that follows. */
export async function approveByMail(server, approvalId: string, address?: string) {
  const link = await reviewLink(server, approvalId, address);
  const browser = visitor(server.url);
  const total = /id="confirmation-hint">The total is (.+?)\.</.exec((await browser.get(link)).html)?.[1];
  return browser.post(link, { decision: 'approve', confirmation: total ?? 'approve' });
}

export async function rejectByMail(server, approvalId: string, reason = 'Not needed', address?: string) {
  return visitor(server.url).post(await reviewLink(server, approvalId, address), { decision: 'reject', reason });
}

/** Signs in by mailed link, and gives the visitor. */
export async function signIn(server, email = 'owner@example.com') {
  const browser = visitor(server.url);
  await browser.post('/signin', { email, next: '/security' });
  const link = (await inbox(server, email)).map(linkIn).findLast((candidate) => candidate?.includes('/signin/'));
  const landing = link && (await browser.post(link, { email }));
  if (landing?.path !== '/security') throw new Error(`${email} could not sign in`);
  return browser;
}

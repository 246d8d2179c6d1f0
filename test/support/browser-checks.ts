import { once } from 'node:events';
import { createServer } from 'node:http';
import axe from 'axe-core';

export const phone = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

/** A page in a fresh profile. The test fails if a script throws or the content security policy blocks anything. */
export async function openPage(t, browser, contextOptions = {}) {
  const context = await browser.newContext(contextOptions);
  t.teardown(() => context.close());
  const page = await context.newPage();
  page.on('pageerror', (error) => t.error(error));
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && t.fail(message.text()));
  return page;
}

/** Every rule that axe finds broken, of any severity, with the first element that breaks it. */
export async function axeViolations(page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ preload: false })');
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

export function overflowsSideways(page): Promise<boolean> {
  return page.evaluate(`document.documentElement.scrollWidth > ${page.viewportSize().width}`);
}

/** Gives the page a built-in authenticator that verifies its user at once. */
export async function addAuthenticator(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('WebAuthn.enable');
  const options = {
    protocol: 'ctap2',
    transport: 'internal',
    hasResidentKey: true,
    hasUserVerification: true,
    isUserVerified: true,
  };
  const { authenticatorId } = await devtools.send('WebAuthn.addVirtualAuthenticator', { options });
  return {
    setVerified: (isUserVerified) => devtools.send('WebAuthn.setUserVerified', { authenticatorId, isUserVerified }),
  };
}

/** Shows HTML on 127.0.0.1, which to a browser is another site than localhost. */
export async function openOtherSite(t, page, html: string) {
  const site = createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html', connection: 'close' }).end(html),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => site.close().closeAllConnections());
  await page.goto(`http://127.0.0.1:${(site.address() as any).port}`);
}

/** Clicks the first link in a mail, as in webmail. */
export async function arriveFromWebmail(t, page, html: string) {
  await openOtherSite(t, page, html);
  await page.getByRole('link').first().click();
  await page.waitForURL(/^http:\/\/localhost/);
}

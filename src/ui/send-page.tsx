import { hash } from 'node:crypto';
import type { Context } from 'koa';
import { render } from 'preact-render-to-string';
import { Layout, type Page } from './layout.tsx';
import { stylesheet } from './stylesheet.ts';

function allowed(sources: string[]): string {
  return sources.map((source) => `'sha256-${hash('sha256', source, 'base64')}'`).join(' ') || "'none'";
}

/** Nothing but the page's own styles and scripts can run, so a `style` attribute has no effect either. */
export function sendPage(ctx: Context, page: Page): void {
  const styles = [stylesheet, ...(page.styles ?? [])];
  const policy = [
    "default-src 'none'",
    `style-src ${allowed(styles)}`,
    `script-src ${allowed(page.scripts ?? [])}`,
    'img-src data:',
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ];
  ctx.status = page.status ?? 200;
  ctx.set({
    'Content-Security-Policy': policy.join('; '),
    'Cross-Origin-Opener-Policy': 'same-origin',
    'X-Frame-Options': 'DENY',
  });
  ctx.type = 'html';
  ctx.body = `<!doctype html>${render(<Layout {...page} styles={styles} />)}`;
}

/** After a form, so that reloading the next page sends nothing again. */
export function seeOther(ctx: Context, path: string): void {
  ctx.status = 303;
  ctx.redirect(path);
}

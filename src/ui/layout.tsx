import type { ComponentChildren, VNode } from 'preact';
import { palettes } from './stylesheet.ts';

export interface Page {
  title: string;
  body: ComponentChildren;
  /** 200 if left out. */
  status?: number;
  /** What follows the brand in the masthead, such as navigation. */
  masthead?: ComponentChildren;
  /** Where the brand leads. */
  home?: string;
  /** For tables and dashboards. Otherwise the page is one narrow column. */
  wide?: boolean;
  /** Constant CSS and module scripts. They are inlined, and allowed by their hashes, so never put a user's text in one. */
  styles?: string[];
  scripts?: string[];
}

const tick = 'M6.5 11.5l3.5 3.5 7.5-8M6.5 18.5h11';
const icon = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="${palettes.light.accent}"/><path d="${tick}" fill="none" stroke="#fff" stroke-width="2"/></svg>`,
)}`;

function Brand({ home }: Pick<Page, 'home'>): VNode {
  const Tag = home ? 'a' : 'span';
  return (
    <Tag class="brand" href={home}>
      <svg width="24" height="24" viewBox="0 0 24 24" aria-hidden="true">
        <rect width="24" height="24" rx="6" />
        <path d={tick} fill="none" stroke-width="2" stroke-linecap="round" stroke-linejoin="round" />
      </svg>
      Countersign
    </Tag>
  );
}

export function Layout({ title, body, masthead, home, wide, styles = [], scripts = [] }: Page): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <meta name="format-detection" content="telephone=no, address=no, email=no" />
        <title>{`${title} · Countersign`}</title>
        <link rel="icon" href={icon} />
        {styles.map((css) => (
          <style dangerouslySetInnerHTML={{ __html: css }} />
        ))}
      </head>
      <body class={wide ? 'wide' : undefined}>
        <a class="skip" href="#content">
          Skip to content
        </a>
        <header class="masthead">
          <div>
            <Brand home={home} />
            {masthead}
          </div>
        </header>
        <main id="content">{body}</main>
        {scripts.map((code) => (
          <script type="module" dangerouslySetInnerHTML={{ __html: code }} />
        ))}
      </body>
    </html>
  );
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { referencePages, testsOfPromise } from '../../.ci/reference-docs.ts';

const root = new URL('../../', import.meta.url);

t.test('the generated pages are current; if not, run "npm run docs"', async (t) => {
  for (const [path, text] of referencePages) t.equal(readFileSync(path, 'utf8'), text);
  for (let promise = 1; promise <= 10; promise++)
    t.not(testsOfPromise(promise).length, 0, `promise ${promise} has tests`);
});

t.test('every link in the docs leads to a file, and to a heading if it names one', async (t) => {
  const pages = [
    'README.md',
    ...readdirSync(new URL('docs', root))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const anchorsOf = (url) =>
    [...readFileSync(url, 'utf8').matchAll(/^#+ (.+)/gm)].map(
      ([, title]) =>
        `#${title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-')}`,
    );
  const broken = pages.flatMap((page) => {
    const pageUrl = new URL(page, root);
    return [...readFileSync(pageUrl, 'utf8').matchAll(/(?:\]\(|src=")([^)"]+)/g)]
      .map(([, target]) => new URL(target, pageUrl))
      .filter(
        (url) => url.protocol === 'file:' && !(existsSync(url) && (!url.hash || anchorsOf(url).includes(url.hash))),
      )
      .map((url) => `${page}: ${url}`);
  });
  t.strictSame(broken, []);
});

import type { VNode } from 'preact';
import { importCatalog } from '../../catalog/import-catalog.ts';
import { invalidField, invalidFields, Refusal } from '../../kernel/refusal.ts';
import { sizes } from '../../kernel/sizes.ts';
import { type ImportResult, importOptions } from '../../schemas/catalog.ts';
import { Card, Facts, Notice, Text } from '../../ui/components.tsx';
import { Button, Field } from '../../ui/controls.tsx';
import { type ConsolePage, owners, type Screen, type Visit } from '../page.ts';
import { PostForm } from '../parts/forms.tsx';
import { AttemptContext, Input } from '../parts/inputs.tsx';

const optionNames = ['skuColumn', 'nameColumn', 'priceColumn', 'encoding', 'decimalMark'];

function Result({ result }: { result: ImportResult }): VNode {
  const { added, changed, unchanged, skipped, dryRun, columns } = result;
  const count = (items: number): string => items.toLocaleString('en-US');
  return (
    <Card>
      <div role="status">
        <Notice tone={dryRun ? 'info' : 'good'} title={dryRun ? 'The file can be imported' : 'The file is imported'}>
          {dryRun
            ? 'Nothing has changed yet. Choose it again below to import it.'
            : 'Agents get these prices from now on.'}
        </Notice>
      </div>
      <Facts
        facts={[
          ['New items', count(added)],
          ['Changed', count(changed)],
          ['Unchanged', count(unchanged)],
          ['Rows skipped', skipped > 0 && count(skipped)],
          ['SKUs from', columns && <Text>{columns.sku}</Text>],
          ['Names from', columns && <Text>{columns.name}</Text>],
          ['Prices from', columns && <Text>{columns.price}</Text>],
        ]}
      />
    </Card>
  );
}

function uploadScreen({ account }: Visit, result?: ImportResult, kept: Record<string, string> = {}): Screen {
  const option = (name: string, label: string, more = {}): VNode => (
    <Input name={name} label={label} value={kept[name]} {...more} />
  );
  const marks = [
    ['', 'Read it from the file'],
    ['point', 'Point: 1,234.50'],
    ['comma', 'Comma: 1.234,50'],
  ];
  return {
    title: 'Upload a price list',
    back: ['/console/catalog', 'Catalog'],
    lead: 'It adds and updates items. If any row is wrong, nothing is imported.',
    body: (
      <div class="stack narrow">
        {result && <Result result={result} />}
        <Card>
          <PostForm name="import" upload>
            <Field
              name="file"
              type="file"
              label="CSV or JSON file"
              hint={`A CSV needs columns for the SKU, the name and the price in ${account.currency}. 50 MiB at most.`}
              accept=".csv,.tsv,.txt,.json"
              required
            />
            <AttemptContext.Consumer>
              {(attempt) => (
                <details open={attempt !== undefined || Object.keys(kept).length > 0}>
                  <summary>If the file is unusual</summary>
                  <div class="pair">
                    {option('skuColumn', 'Heading of the SKU column')}
                    {option('nameColumn', 'Heading of the name column')}
                    {option('priceColumn', 'Heading of the price column')}
                    {option('decimalMark', 'Decimal mark', { options: marks })}
                    {option('encoding', 'Encoding', { hint: 'Such as windows-1252, if it is not UTF-8.' })}
                  </div>
                </details>
              )}
            </AttemptContext.Consumer>
            <div class="row">
              <Button kind="primary">Import</Button>
              <Button name="dryRun" value="true">
                Check without importing
              </Button>
            </div>
          </PostForm>
        </Card>
      </div>
    ),
  };
}

/** A fault in the file has no field to stand beside, so its place goes into its words. */
function placed(refusal: Refusal): Refusal {
  const named = refusal.errors.map(({ path, message }) =>
    path === '' || optionNames.includes(path) ? { path, message } : { path: '', message: `In ${path}: ${message}` },
  );
  return named.length > 0 ? invalidFields(named, refusal.code) : refusal;
}

export const uploadPage: ConsolePage = {
  path: '/console/catalog/upload',
  roles: owners,
  show: async (visit) => uploadScreen(visit),
  forms: {
    import: {
      formBytes: sizes.catalogUploadBytes,
      async submit(visit, typed) {
        const kept = Object.fromEntries(optionNames.map((name) => [name, typed.text(name)]).filter(([, text]) => text));
        const options = typed.check(importOptions, { ...kept, dryRun: String(typed.has('dryRun')) });
        if (options instanceof Refusal) return options;
        const file = typed.data.get('file');
        if (!(file instanceof File) || file.size === 0) return invalidField('', 'Choose a file that is not empty.');
        const format = /\.json$/i.test(file.name) ? 'json' : 'csv';
        const bytes = Buffer.from(await file.arrayBuffer());
        const result = await importCatalog(visit.services, visit.origin, { format, bytes }, options);
        return result instanceof Refusal ? placed(result) : uploadScreen(visit, result, kept);
      },
    },
  },
};

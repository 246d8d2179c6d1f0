import { searchCatalog } from '../../catalog/search-catalog.ts';
import { withdrawItem } from '../../catalog/withdraw-item.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { validate } from '../../kernel/validate.ts';
import { catalogQuery } from '../../schemas/catalog.ts';
import { Card, Empty, Text } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { type ConsolePage, may, owners, readers } from '../page.ts';
import { Filter, Filters, isFiltered } from '../parts/filters.tsx';
import { Confirm } from '../parts/forms.tsx';
import { Lead, List, Pager, rowsShown } from '../parts/lists.tsx';
import { Money } from '../parts/values.tsx';
import { targetForm } from '../target-form.ts';

export const catalogPage: ConsolePage = {
  path: '/console/catalog',
  roles: readers,
  async show(visit) {
    const query = validate(catalogQuery, { q: visit.query.q, cursor: visit.query.cursor, limit: rowsShown });
    if (query instanceof Refusal) return query;
    const items = await searchCatalog(visit.services.db, visit.account.id, query);
    const isOwner = may(visit, owners);
    return {
      title: 'Catalog',
      lead: 'Agents choose the items, and these prices decide the total.',
      buttons: isOwner && (
        <Button kind="primary" href="/console/catalog/upload">
          Upload a price list
        </Button>
      ),
      body: (
        <Card>
          <Filters button="Search">
            <Filter name="q" label="Name or SKU" type="search" maxlength={200} />
          </Filters>
          <List
            label="Items"
            rows={items.data}
            columns={[
              {
                heading: 'Item',
                cell: (item) => (
                  <Lead>
                    <Text>{item.name}</Text>
                  </Lead>
                ),
              },
              { heading: 'SKU', cell: (item) => <Text>{item.sku}</Text> },
              { heading: 'Price', number: true, cell: (item) => <Money minor={item.unitPriceMinor} /> },
              isOwner && {
                heading: 'Change',
                unseenHeading: true,
                number: true,
                cell: (item) => (
                  <Confirm name="withdraw" target={item.sku} verb="Withdraw" thing={<Text>{item.sku}</Text>} compact>
                    Agents will no longer be able to order it. To bring it back, upload it again.
                  </Confirm>
                ),
              },
            ]}
            empty={
              isFiltered(visit) ? (
                <Empty title="No item matches">Try fewer or shorter words.</Empty>
              ) : (
                <Empty title="The catalog is empty">An owner can upload a price list from a spreadsheet or shop.</Empty>
              )
            }
          />
          <Pager nextCursor={items.nextCursor} />
        </Card>
      ),
    };
  },
  forms: {
    withdraw: targetForm('withdrawn', withdrawItem),
  },
};

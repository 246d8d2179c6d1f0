import { randomBytes } from 'node:crypto';
import type { VNode } from 'preact';
import type { Books } from '../../db/books.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { type Transfer, transfer } from '../../schemas/wallet.ts';
import { Done } from '../outcomes.ts';
import type { ConsoleForm, Visit } from '../page.ts';
import { PostForm, Submit } from '../parts/forms.tsx';
import { AmountInput, Input } from '../parts/inputs.tsx';

interface TransferProps {
  name: 'credit' | 'refund';
  button: string;
}

/** The reference is made with the page, so a form that is sent twice carries the same one and counts once. */
export function TransferForm({ name, button }: TransferProps): VNode {
  const reference = `${name}-${randomBytes(6).toString('hex')}`;
  return (
    <PostForm name={name}>
      <div class="pair">
        <AmountInput name="amountMinor" label="Amount" required />
        <Input name="reference" label="Reference (counts once)" value={reference} required />
      </div>
      <Submit>{button}</Submit>
    </PostForm>
  );
}

type Move = (books: Books, transfer: Transfer, visit: Visit) => Promise<{ replayed: boolean } | Refusal>;

export function transferForm(outcome: 'credited' | 'refunded', move: Move): ConsoleForm {
  return {
    async submit(visit, typed) {
      const amountMinor = typed.amount('amountMinor') ?? undefined;
      const input = typed.check(transfer, { amountMinor, reference: typed.text('reference') });
      if (input instanceof Refusal) return input;
      const moved = await visit.services.writer.run(visit.origin, (books) => move(books, input, visit));
      return moved instanceof Refusal ? moved : new Done(visit.path, moved.replayed ? 'repeated' : outcome);
    },
  };
}

import type { Books } from '../db/books.ts';
import type { Services } from '../services.ts';
import { doneUnless, type Outcome } from './outcomes.ts';
import type { ConsoleForm } from './page.ts';

type UseCase = (books: Books, target: string, services: Services) => Promise<unknown>;

/** A form that is only a button beside one thing in a list. */
export function targetForm(outcome: Outcome, useCase: UseCase): ConsoleForm {
  return {
    async submit({ services, origin, path }, typed) {
      const result = await services.writer.run(origin, (books) => useCase(books, typed.target(), services));
      return doneUnless(result, path, outcome);
    },
  };
}

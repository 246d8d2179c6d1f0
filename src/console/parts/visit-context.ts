import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Visit } from '../page.ts';

/** Lets a small part, such as an amount, know the account without every page passing it down. */
export const VisitContext = createContext<Visit | undefined>(undefined);

export function useVisit(): Visit {
  return useContext(VisitContext) as Visit;
}

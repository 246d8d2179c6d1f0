export type { NextMove, RefusalCode } from '../kernel/refusal.ts';
export type { Jwks } from '../proof/verify-token.ts';
export type {
  AccountChanges,
  AccountView,
  IssuedKey,
  KeyView,
  NewKey,
  NewPerson,
  PersonView,
} from '../schemas/accounts.ts';
export type { ActionRequest, ActionView, GoAhead, OutcomeReport, ToolView } from '../schemas/actions.ts';
export type { AgentChanges, AgentView, AgentWithKey, Budget, Mandate, NewAgent } from '../schemas/agents.ts';
export type { ApprovalStatus, ApprovalView, DecisionRecord, HostDecision } from '../schemas/approvals.ts';
export type { AuditEventView, ProvenEvents } from '../schemas/audit.ts';
export type { CatalogItem, ImportOptions, ImportResult } from '../schemas/catalog.ts';
export type { Page, Problem } from '../schemas/common.ts';
export type { ConversationView, ReplyResult, TypedReply } from '../schemas/conversations.ts';
export type { DecisionFilters, DecisionTrail } from '../schemas/decisions.ts';
export type { FailingMail } from '../schemas/mail.ts';
export type { OrderRequest, OrderView, PlacedOrder, Quote, QuoteRequest, RefundResult } from '../schemas/orders.ts';
export type { CreditResult, Transfer, WalletEntryView, WalletView } from '../schemas/wallet.ts';
export type { NewWebhook, WebhookEvent, WebhookView, WebhookWithSecret } from '../schemas/webhooks.ts';
export type { WaitOptions } from './approvals.ts';
export { Countersign } from './countersign.ts';
export { ApprovalRequiredError, ConnectionError, CountersignError, NotRunError, VerificationError } from './errors.ts';
export type { GuardedCallOptions, GuardOptions } from './guard.ts';
export type { ModelResult } from './model-results.ts';
export { type Receipt, verifyReceipt } from './receipts.ts';
export type { CallOptions, ClientOptions, Listing } from './transport.ts';
export { verifyWebhook } from './webhooks.ts';

import type { FailingMail, FailingMailQuery } from '../schemas/mail.ts';
import { type CallOptions, type Listing, path, type Transport } from './transport.ts';

export class Mail {
  constructor(private readonly http: Transport) {}

  failing(query?: Partial<FailingMailQuery>, options?: CallOptions): Listing<FailingMail> {
    return this.http.list('/v1/mail/failing', query, options);
  }

  retry(id: string, options?: CallOptions): Promise<FailingMail> {
    return this.http.json('POST', path`/v1/mail/${id}/retry`, options);
  }
}

import type {
  AccountChanges,
  AccountView,
  IssuedKey,
  KeyView,
  NewKey,
  NewPerson,
  PersonView,
} from '../schemas/accounts.ts';
import type { AgentChanges, AgentView, AgentWithKey, Budget, NewAgent } from '../schemas/agents.ts';
import type { PageQuery } from '../schemas/common.ts';
import { type CallOptions, type Listing, path, type Transport } from './transport.ts';

export class Account {
  constructor(private readonly http: Transport) {}

  get(options?: CallOptions): Promise<AccountView> {
    return this.http.json('GET', '/v1/account', options);
  }

  update(changes: AccountChanges, options?: CallOptions): Promise<AccountView> {
    return this.http.json('PATCH', '/v1/account', { ...options, json: changes, repeatable: true });
  }
}

export class People {
  constructor(private readonly http: Transport) {}

  create(person: NewPerson, options?: CallOptions): Promise<PersonView> {
    return this.http.json('POST', '/v1/people', { ...options, json: person });
  }

  list(query?: Partial<PageQuery>, options?: CallOptions): Listing<PersonView> {
    return this.http.list('/v1/people', query, options);
  }

  get(id: string, options?: CallOptions): Promise<PersonView> {
    return this.http.json('GET', path`/v1/people/${id}`, options);
  }

  remove(id: string, options?: CallOptions): Promise<PersonView> {
    return this.http.json('DELETE', path`/v1/people/${id}`, options);
  }
}

export class Keys {
  constructor(private readonly http: Transport) {}

  create(key: NewKey, options?: CallOptions): Promise<IssuedKey> {
    return this.http.json('POST', '/v1/keys', { ...options, json: key });
  }

  list(query?: Partial<PageQuery>, options?: CallOptions): Listing<KeyView> {
    return this.http.list('/v1/keys', query, options);
  }

  get(id: string, options?: CallOptions): Promise<KeyView> {
    return this.http.json('GET', path`/v1/keys/${id}`, options);
  }

  revoke(id: string, options?: CallOptions): Promise<KeyView> {
    return this.http.json('DELETE', path`/v1/keys/${id}`, options);
  }
}

export class Agents {
  constructor(private readonly http: Transport) {}

  create(agent: NewAgent, options?: CallOptions): Promise<AgentWithKey> {
    return this.http.json('POST', '/v1/agents', { ...options, json: agent });
  }

  list(query?: Partial<PageQuery>, options?: CallOptions): Listing<AgentView> {
    return this.http.list('/v1/agents', query, options);
  }

  get(id: string, options?: CallOptions): Promise<AgentView> {
    return this.http.json('GET', path`/v1/agents/${id}`, options);
  }

  update(id: string, changes: AgentChanges, options?: CallOptions): Promise<AgentView> {
    return this.http.json('PATCH', path`/v1/agents/${id}`, { ...options, json: changes, repeatable: true });
  }

  rotateKey(id: string, options?: CallOptions): Promise<AgentWithKey> {
    return this.http.json('POST', path`/v1/agents/${id}/rotate-key`, options);
  }

  budget(id: string, options?: CallOptions): Promise<Budget> {
    return this.http.json('GET', path`/v1/agents/${id}/budget`, options);
  }
}

import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { openApiDocument } from '../../src/http/openapi.ts';
import type { Route } from '../../src/http/route.ts';
import type { Exchange } from './api.ts';

/** The published replies stay open, so that clients survive new fields. Here, a field that is not listed is a fault. */
function closed(_name: string, value: any) {
  const listsFields = value?.type === 'object' && Object.keys(value.properties ?? {}).length > 0;
  const isProblem = listsFields && 'retryable' in value.properties;
  return isProblem || (listsFields && !value.additionalProperties) ? { ...value, additionalProperties: false } : value;
}

// A whole document takes longer to make than most tests take to run, so each route gets its own, on first use.
const operations = new Map<string, any>();
const validators = new Map<string, any>();
const ajv = addFormats(new Ajv2020({ strict: false, validateSchema: false, meta: false, code: { optimize: false } }));

function describe(route: Route) {
  if (!operations.has(route.name)) {
    const { paths, components } = JSON.parse(JSON.stringify(openApiDocument([route], 'http://localhost')), closed);
    operations.set(route.name, { ...Object.values<any>(paths)[0][route.method], components });
  }
  return operations.get(route.name);
}

function findFault(route: Route, { status, contentType, body }: Exchange): string | undefined {
  const { responses, components } = describe(route);
  const response = responses[status];
  const mediaType = contentType.split(';')[0];
  if (!response) return `the status is not listed (${body?.code})`;
  if (!response.content[mediaType]) return `the content type ${mediaType} is not listed`;
  if (status >= 400 && !response['x-codes'].includes(body.code)) return `the code ${body.code} is not listed`;
  if (body === undefined) return;

  const { schema } = response.content[mediaType];
  const name = schema.$ref ?? `${route.name} ${status}`;
  if (!validators.has(name)) validators.set(name, ajv.compile({ ...schema, components }));
  const validate = validators.get(name);
  if (validate(body)) return;
  return validate.errors
    .map(({ instancePath, message, params }) => `body${instancePath} ${message} ${JSON.stringify(params)}`)
    .join('; ');
}

/** Throws when a reply's status, content type, problem code or body is not as the OpenAPI document says. */
export function checkAgainstOpenApi(routes: Route[]) {
  const patterns = routes
    .toSorted((a, b) => Number(Boolean(a.params)) - Number(Boolean(b.params)))
    .map((route) => ({ route, pattern: new RegExp(`^${route.path.replace(/:\w+/g, '[^/?]+')}/?(\\?|$)`) }));

  return (exchange: Exchange) => {
    const { method, path, status } = exchange;
    const found = patterns.find(({ route, pattern }) => route.method === method.toLowerCase() && pattern.test(path));
    const fault = found && findFault(found.route, exchange);
    if (fault) throw new Error(`${method} ${path} gave ${status}, but in the OpenAPI document ${fault}`);
  };
}

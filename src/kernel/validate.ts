import { z } from 'zod';
import { type FieldError, invalidField, invalidFields, Refusal } from './refusal.ts';
import { sizes } from './sizes.ts';

type Path = PropertyKey[];

function refuse(path: Path, message: string): Refusal {
  return invalidField(z.core.toDotPath(path), message);
}

// PostgreSQL cannot store NUL, and a lone surrogate has no canonical form.
export function isStorableText(text: string): boolean {
  return text.isWellFormed() && !text.includes('\0');
}

/** Finds a value that could not be stored, hashed and shown exactly as it was sent. */
function findUnstorable(value: unknown, path: Path): Refusal | undefined {
  if (typeof value === 'string' && !isStorableText(value)) {
    return refuse(path, 'Text must not hold a NUL character or half of a surrogate pair.');
  }
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return refuse(path, `A number past ${Number.MAX_SAFE_INTEGER} loses digits. Send it as a string if it is an id.`);
  }
  if (typeof value !== 'object' || value === null) return;
  if (path.length >= sizes.jsonDepth) return refuse(path, `JSON may be ${sizes.jsonDepth} levels deep at most.`);
  for (const name of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (typeof name === 'string' && !isStorableText(name)) return findUnstorable(name, path);
    path.push(name);
    const refusal = findUnstorable(value[name as keyof object], path);
    if (refusal) return refusal;
    path.pop();
  }
}

function fieldErrors(issue: z.core.$ZodIssue): FieldError[] {
  if (issue.code !== 'unrecognized_keys') return [{ path: z.core.toDotPath(issue.path), message: issue.message }];
  return issue.keys.map((name) => ({
    path: z.core.toDotPath([...issue.path, name]),
    message: 'There is no such field. Check its spelling.',
  }));
}

z.config({
  customError: (issue) =>
    issue.code === 'invalid_type' && issue.input === undefined ? 'This is required.' : undefined,
});

/** The door for all outside input, from HTTP, MCP, a form or the command line. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> | Refusal {
  const unstorable = findUnstorable(input, []);
  if (unstorable instanceof Refusal) return unstorable;
  const result = schema.safeParse(input);
  return result.success ? result.data : invalidFields(result.error.issues.flatMap(fieldErrors));
}

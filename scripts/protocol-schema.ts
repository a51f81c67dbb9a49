import { fileURLToPath } from 'node:url';
import { createGenerator, type Definition } from 'ts-json-schema-generator';

const DIRECTIONS = {
  Client: 'What a player or a camera sends, and the first message of a gateway.',
  Gateway: 'What a gateway sends after its welcome.',
  Server: 'What the server sends to a player, a camera or a gateway.',
};

/** TypeScript has one type of number. Under these names a number is whole, also in an array. */
const WHOLE = new Set(
  'avatar avatars to seq version capacity resuming ttlMs hop code columns rows k count step'.split(' '),
);

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const propertiesOf = (schema: Definition): Record<string, Definition> =>
  (schema.properties ?? {}) as Record<string, Definition>;

const membersOf = (union: Definition): Definition[] => (union.anyOf as Definition[])?.flatMap(membersOf) ?? [union];

const pascalCase = (type: string): string => type.replace(/(?:^|\.)(.)/g, (_, first) => first.toUpperCase());

/** Adds what the types cannot say, to the value of the field `name` and to all that it holds. */
function refine(schema: Definition, name: string): void {
  if (WHOLE.has(name) && schema.type === 'number') schema.type = 'integer';
  if (WHOLE.has(name) && Array.isArray(schema.type))
    schema.type = schema.type.map((type) => (type === 'number' ? 'integer' : type));
  // The one place where the server refuses a name that it does not know.
  if (name === 'fields' && schema.type === 'object') schema.additionalProperties = false;
  if (schema.items) refine(schema.items as Definition, name);
  for (const [field, value] of Object.entries(propertiesOf(schema))) refine(value, field);
}

/** The content of docs/reference/protocol.schema.json. Each message has a name, from which generators make a class. */
export function protocolSchema(): Definition {
  const generator = createGenerator({
    path: here('schema-roots.ts'),
    tsconfig: here('../tsconfig.json'),
    skipTypeCheck: true,
    expose: 'none',
    topRef: false,
    jsDoc: 'none',
    additionalProperties: true,
  });
  const unions: Record<string, Definition> = {};
  const messages: Record<string, Definition> = {};
  for (const geometry of ['Plane', 'Sphere']) {
    const root = propertiesOf(generator.createSchema(geometry));
    for (const [direction, description] of Object.entries(DIRECTIONS)) {
      const oneOf = membersOf(root[`${direction}Message`]).map((message) => {
        const { type, ...fields } = propertiesOf(message);
        // A dot keeps the server's `message` apart from the union of the server's messages.
        const name = `${geometry}${direction}.${pascalCase(type.const as string)}`;
        if (name in messages) throw new Error(`two messages are named ${name}`);
        messages[name] = { ...message, properties: { type, ...fields } };
        refine(messages[name], '');
        return { $ref: `#/definitions/${name}` };
      });
      unions[`${geometry}${direction}Message`] = { description, oneOf };
    }
  }
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: "The messages of Kiwano's WebSocket",
    description: 'Written by `pnpm generate:schema`. protocol.md gives the meanings and the limits.',
    anyOf: Object.keys(unions).map((name) => ({ $ref: `#/definitions/${name}` })),
    definitions: { ...unions, ...messages },
  };
}

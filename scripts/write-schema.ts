import { writeFileSync } from 'node:fs';
import { protocolSchema } from './protocol-schema.ts';

writeFileSync('docs/reference/protocol.schema.json', JSON.stringify(protocolSchema()));

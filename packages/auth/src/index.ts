export { mintToken, Tokens } from './tokens.ts';

export { GRANTS, type Pass, type TokenChecker } from './token-claims.ts';

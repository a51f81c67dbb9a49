export { GRANTS, mayName, type Pass, type TokenChecker } from './token-claims.ts';

export { collect, gather, search } from './search';
export { sift } from './sift';

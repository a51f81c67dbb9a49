export { collect, gather, search } from './search';
export { sift, siftView } from './sift';

export { copyMoves, framesLength, writeFrames } from './frames';
export { collect, gather, search } from './search';
export { enter, sift, siftView } from './sift';

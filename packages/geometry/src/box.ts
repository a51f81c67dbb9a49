/** Whether `box` and the one at `at` in `boxes` have a point in common. Each is `minX, minY, maxX, maxY`. */
export function overlaps(box: Float64Array, boxes: readonly number[], at: number): boolean {
  return boxes[at] <= box[2] && boxes[at + 2] >= box[0] && boxes[at + 1] <= box[3] && boxes[at + 3] >= box[1];
}

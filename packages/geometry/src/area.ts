/** In steps, edges included. It crosses 180 degrees if `minX` is above `maxX`. */
export interface StepArea {
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
}

export function areaHolds({ minX, minY, maxX, maxY }: StepArea, x: number, y: number): boolean {
  return y >= minY && y <= maxY && (minX <= maxX ? x >= minX && x <= maxX : x >= minX || x <= maxX);
}

/** `box` does not cross 180 degrees. */
export function areaMeets({ minX, minY, maxX, maxY }: StepArea, box: StepArea): boolean {
  if (box.maxY < minY || box.minY > maxY) return false;
  return minX <= maxX ? box.maxX >= minX && box.minX <= maxX : box.maxX >= minX || box.minX <= maxX;
}

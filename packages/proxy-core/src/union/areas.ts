import { HALF_TURN, type StepArea } from '@kiwano/geometry';
import { type Area, fromSteps, type Geometry, publicArea, toSteps } from '@kiwano/protocol';

export function inSteps({ minX, minY, maxX, maxY }: Area): StepArea {
  return { minX: toSteps(minX), minY: toSteps(minY), maxX: toSteps(maxX), maxY: toSteps(maxY) };
}

/** An area that ends at 180 degrees also holds those who stand there under the other sign. */
export function withSeam(area: StepArea, geometry: Geometry | undefined): StepArea {
  const [west, east] = [area.minX === -HALF_TURN, area.maxX === HALF_TURN];
  if (geometry !== 'sphere' || west === east) return area;
  return west ? { ...area, minX: HALF_TURN } : { ...area, maxX: -HALF_TURN };
}

export function inPublicForm(
  { minX, minY, maxX, maxY }: StepArea,
  geometry: Geometry | undefined,
): ReturnType<typeof publicArea> {
  const area = { minX: fromSteps(minX), minY: fromSteps(minY), maxX: fromSteps(maxX), maxY: fromSteps(maxY) };
  return publicArea(area, geometry);
}

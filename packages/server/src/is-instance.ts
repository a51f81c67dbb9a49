/** `instanceof` that knows `base` by its mark, so that it holds across copies of the module. Subclasses are as usual. */
export function isInstance(asked: object, base: object, mark: symbol, value: unknown): boolean {
  if (asked !== base) return Function.prototype[Symbol.hasInstance].call(asked, value);
  return typeof value === 'object' && value !== null && Reflect.get(value, mark) === true;
}

/** A copy of a column with room for `length` values. */
export function grown<Column extends Uint8Array | Int32Array | Float64Array>(column: Column, length: number): Column {
  const larger = new (column.constructor as new (length: number) => Column)(length);
  larger.set(column);
  return larger;
}

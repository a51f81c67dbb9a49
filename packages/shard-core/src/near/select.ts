/** The value that would be at `rank` if the first `length` of `values` were sorted. It reorders them. */
export function select(values: Float64Array, length: number, rank: number): number {
  for (let low = 0, high = length - 1; low < high; ) {
    const pivot = values[rank];
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const value = values[left];
      values[left++] = values[right];
      values[right--] = value;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return values[rank];
}

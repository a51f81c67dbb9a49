/** Numbers that are used again in every step. Fresh buffers of this size would bring a full collection every few steps. */
export class NumberBuffer {
  numbers = new Float64Array(0);

  /** Keeps what it holds. */
  reserve(length: number): Float64Array {
    if (length > this.numbers.length) {
      const larger = new Float64Array(Math.ceil(1.5 * length));
      larger.set(this.numbers);
      this.numbers = larger;
    }
    return this.numbers;
  }
}

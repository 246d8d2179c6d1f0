/** The nearest-rank percentile, so the result is always a value that was measured. */
export function percentile(values: number[], fraction: number): number {
  const value = Float64Array.from(values).sort()[Math.ceil(values.length * fraction) - 1];
  if (value === undefined) throw new Error('Nothing was measured.');
  return value;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

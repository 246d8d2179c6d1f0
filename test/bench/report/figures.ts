// More digits than these would be noise.
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const figure = (value: number): string => threeDigits.format(value);
export const exact = (value: number): string => value.toLocaleString('en');
export const ratio = (value: number): string => `${value.toFixed(2)}×`;
export const megabytes = (bytes: number | undefined): string => (bytes === undefined ? 'unknown' : figure(bytes / 1e6));
export const connectionCount = (count: number): string => (count === 1 ? 'one connection' : `${count} connections`);

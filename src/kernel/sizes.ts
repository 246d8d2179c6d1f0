const mebibyte = 1024 * 1024;

export const sizes = {
  jsonBodyBytes: mebibyte,
  jsonDepth: 32,
  jsonContainers: 100_000,
  catalogUploadBytes: 50 * mebibyte,
  orderLines: 2000,
  quantity: 1_000_000,
  referenceCharacters: 200,
  nameCharacters: 200,
  descriptionCharacters: 500,
  noteCharacters: 2000,
  listEntries: 1000,
  pageRows: 1000,
  waitSeconds: 50,
} as const;

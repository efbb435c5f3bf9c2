const MIB = 2 ** 20;

/** What one document may cost. Each lies above what users bring, and below what would stall a worker. */
export const LIMITS = {
  fileBytes: 1024 * MIB,
  pages: 10_000,
  /** An A0 sheet at 300 dpi. */
  imagePixels: 150_000_000,
  parseSeconds: 900,
  parseMemoryBytes: 3072 * MIB,
} as const;

import { DeepreadError, type Prices } from "@deepread/core";

export interface CapFlags {
  maxTokens?: number;
  maxCost?: number;
}

export interface PriceFlags {
  priceInput?: number;
  priceCachedInput?: number;
  priceOutput?: number;
}

export function pricesOf({
  priceInput: input,
  priceOutput: output,
  priceCachedInput: cached_input,
}: PriceFlags): Prices | undefined {
  if (input !== undefined && output !== undefined) return { input, output, cached_input };
  if ((input ?? output ?? cached_input) === undefined) return undefined;
  throw new DeepreadError("invalid_request", "Prices need both --price-input and --price-output.");
}

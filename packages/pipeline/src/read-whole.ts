import { checkLimit } from "@deepread/core";

/** Passes a file's bytes on, and refuses it as soon as it is over the limit. */
export async function* withinFileLimit(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    checkLimit("fileBytes", size);
    yield chunk;
  }
}

export const readWhole = async (chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> =>
  Buffer.concat(await Array.fromAsync(withinFileLimit(chunks)));

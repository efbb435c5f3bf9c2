import { createHash } from "node:crypto";
import { rawPdf, show } from "./raw-pdf.ts";

const PADDING = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");
const CONTENT_OBJECT = 103;

const md5 = (...parts: Buffer[]): Buffer => createHash("md5").update(Buffer.concat(parts)).digest();

/** OpenSSL no longer offers it. */
function rc4(key: Buffer, data: Buffer): Buffer {
  const state = Buffer.from(Array.from({ length: 256 }, (_, index) => index));
  const swap = (a: number, b: number): number => {
    const [first, second] = [state.readUInt8(a), state.readUInt8(b)];
    state[a] = second;
    state[b] = first;
    return (first + second) & 255;
  };
  let j = 0;
  for (let i = 0; i < 256; i++) {
    j = (j + state.readUInt8(i) + key.readUInt8(i % key.length)) & 255;
    swap(i, j);
  }
  j = 0;
  return Buffer.from(
    data.map((byte, index) => {
      const i = (index + 1) & 255;
      j = (j + state.readUInt8(i)) & 255;
      return byte ^ state.readUInt8(swap(i, j));
    }),
  );
}

/** One line of text under the standard security handler, revision 2. */
export function encryptedPdf(text: string, password: string): Uint8Array {
  const [owner, id] = [Buffer.alloc(32, 7), Buffer.alloc(16, 9)];
  const padded = Buffer.concat([Buffer.from(password), PADDING]).subarray(0, 32);
  const key = md5(padded, owner, Buffer.from("fcffffff", "hex"), id).subarray(0, 5);
  const contentKey = md5(key, Buffer.from([CONTENT_OBJECT, 0, 0, 0, 0])).subarray(0, 10);
  const hex = (bytes: Buffer): string => `<${bytes.toString("hex")}>`;
  const handler = `<< /Filter /Standard /V 1 /R 2 /P -4 /O ${hex(owner)} /U ${hex(rc4(key, PADDING))} >>`;
  const content = rc4(contentKey, Buffer.from(show(text))).toString("latin1");
  return rawPdf([{ content }], { trailer: `/Encrypt ${handler} /ID [${hex(id)} ${hex(id)}]` });
}

import { isUtf8 } from "node:buffer";
import { type Entry, getFileNameLowLevel } from "yauzl";
import { legacyEncodingOf } from "../text/legacy-encoding.ts";

const UTF8_FLAG = 0x800;
const UNICODE_PATH_FIELD = 0x7075;

const isDeclared = (entry: Entry): boolean =>
  (entry.generalPurposeBitFlag & UTF8_FLAG) !== 0 || entry.extraFields.some(({ id }) => id === UNICODE_PATH_FIELD);

/**
 * Windows writes names in its own code page without saying which, and macOS in UTF-8 without saying so.
 * One name is too short to tell the encoding by, so all of an archive's are judged together.
 */
export function entryNames(entries: Entry[]): string[] {
  const isLegacy = (entry: Entry): boolean => !isDeclared(entry) && !isUtf8(entry.fileNameRaw);
  const legacy = Buffer.concat(entries.filter(isLegacy).flatMap(({ fileNameRaw }) => [fileNameRaw, Buffer.from("\n")]));
  const encoding = legacyEncodingOf(legacy);
  // Western accents lie below 0xA6 in the code page of DOS, the format's own, and above 0xBF in that of Windows.
  const isDos = encoding === "windows-1252" && legacy.some((byte) => byte >= 0x80 && byte <= 0xa5);
  const decoder = new TextDecoder(encoding);
  return entries.map((entry) => {
    if (isDeclared(entry) || (isDos && isLegacy(entry))) {
      return getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    }
    const name = isLegacy(entry) ? decoder.decode(entry.fileNameRaw) : entry.fileNameRaw.toString();
    return name.replaceAll("\\", "/");
  });
}

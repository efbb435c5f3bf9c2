import { unescape as unescapeUrl } from "node:querystring";

export const OPENAI_URL = "https://api.openai.com/v1";

/** The header for a user and a password in an address. A `%` that begins no escape is taken as it stands. */
export const basicAuthorization = ({ username, password }: URL): string | undefined =>
  username ? `Basic ${Buffer.from(unescapeUrl(`${username}:${password}`)).toString("base64")}` : undefined;

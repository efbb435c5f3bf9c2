import { randomBytes } from "node:crypto";
import { Client } from "@elastic/elasticsearch";
import { Redis } from "ioredis";

/** A DEEPREAD_PREFIX that nothing else uses. */
export const freshPrefix = (): string => `${process.env.DEEPREAD_TEST_RUN ?? "test"}-${randomBytes(4).toString("hex")}`;

export async function removeAll(prefix: string, { REDIS_URL, ELASTICSEARCH_URL } = process.env): Promise<void> {
  if (REDIS_URL) {
    const redis = new Redis(REDIS_URL);
    for await (const keys of redis.scanStream({ match: `${prefix}*`, count: 1000 }))
      if (keys.length) await redis.del(keys);
    redis.disconnect();
  }
  if (ELASTICSEARCH_URL) {
    const client = new Client({ node: ELASTICSEARCH_URL });
    for (const index of Object.keys(await client.indices.getAlias({ index: `${prefix}*` })))
      await client.indices.delete({ index });
    await client.close();
  }
}

import { Redis } from "ioredis";
import { ROOT } from "../support/deployment.ts";

/** For each key, without its prefix, the commands that make it again. Unlike a dump, any Redis can read these. */
export type RedisExport = Record<string, [command: string, ...args: string[]][]>;

async function commandsFor(redis: Redis, key: string): Promise<RedisExport[string]> {
  const type = await redis.type(key);
  switch (type) {
    case "string":
      return [["SET", (await redis.get(key))!]];
    case "hash": {
      const fields = Object.entries(await redis.hgetall(key)).flat();
      // A failed job holds a stack trace.
      return [["HSET", ...fields.map((text) => text.replaceAll(ROOT, "/app"))]];
    }
    case "list":
      return [["RPUSH", ...(await redis.lrange(key, 0, -1))]];
    case "set":
      return [["SADD", ...(await redis.smembers(key))]];
    case "zset":
      // Reversed, each score comes before its member.
      return [["ZADD", ...(await redis.zrange(key, "0", "-1", "WITHSCORES")).reverse()]];
    case "stream":
      return (await redis.xrange(key, "-", "+")).map(([id, fields]) => ["XADD", id, ...fields]);
    default:
      throw new Error(`${key} is a ${type}, which cannot be exported.`);
  }
}

/** Keys that expire are left out, as they would be gone. */
export async function exportRedis(url: string, prefix: string): Promise<RedisExport> {
  const redis = new Redis(url);
  const exported: RedisExport = {};
  for (const key of (await redis.keys(`${prefix}:*`)).sort()) {
    if ((await redis.ttl(key)) === -1) exported[key.slice(prefix.length)] = await commandsFor(redis, key);
  }
  redis.disconnect();
  return exported;
}

export async function importRedis(url: string, prefix: string, exported: RedisExport): Promise<void> {
  const redis = new Redis(url);
  const calls = Object.entries(exported).flatMap(([key, commands]) =>
    commands.map(([command, ...args]) => redis.call(command, prefix + key, ...args)),
  );
  await Promise.all(calls).finally(() => redis.disconnect());
}

import { randomUUID } from "node:crypto";
import { openElasticsearchIndex } from "./elasticsearch-index.ts";
import { searchIndexContract } from "./testing/contract.ts";

searchIndexContract(() =>
  openElasticsearchIndex({ url: process.env.ELASTICSEARCH_URL!, prefix: `test-${randomUUID()}` }),
);

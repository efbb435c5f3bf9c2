import { freshPrefix } from "../../../../test/support/servers/clean.ts";
import { openElasticsearchIndex } from "./elasticsearch-index.ts";
import { searchIndexContract } from "./testing/contract.ts";

searchIndexContract(() => openElasticsearchIndex({ url: process.env.ELASTICSEARCH_URL!, prefix: freshPrefix() }));

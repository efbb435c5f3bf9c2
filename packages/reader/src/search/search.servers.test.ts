import { randomUUID } from "node:crypto";
import { searchCases } from "./testing/search-cases.ts";

searchCases({ ELASTICSEARCH_URL: process.env.ELASTICSEARCH_URL!, DEEPREAD_PREFIX: `test-search-${randomUUID()}` });

import { once } from "node:events";
import { createMcpServer } from "@deepread/api/mcp/mcp-server";
import type { Operations } from "@deepread/core";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { openSession } from "../session.ts";

export async function mcp({ corpus }: { corpus: string }): Promise<void> {
  await using session = await openSession();
  const calls = new Set<Promise<unknown>>();
  const tool: Operations["tool"] = (...call) => {
    const reply = session.operations.tool(...call);
    calls.add(reply);
    return reply.finally(() => calls.delete(reply));
  };
  await createMcpServer(tool, corpus).connect(new StdioServerTransport());
  await once(process.stdin, "end");
  // A script may close its end as soon as it has written its calls.
  await new Promise(setImmediate);
  await Promise.allSettled(calls);
}

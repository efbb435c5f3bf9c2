import { corpusNameSchema } from "@deepread/core";
import { z } from "zod";
import { requireCorpus } from "../access.ts";
import { type App, READ, type RouteContext } from "./shared.ts";

/** Streamable HTTP without sessions, so that any replica can answer any call. */
export function addMcpRoutes(app: App, { operations }: RouteContext): void {
  const querystring = z.object({ corpus: corpusNameSchema.optional().describe("For calls that name none") });
  app.post(
    "/mcp",
    { config: READ, schema: { summary: "The model's tools over MCP", querystring } },
    async ({ caller, query, raw, body }, reply) => {
      if (query.corpus) requireCorpus(caller, query.corpus);
      const { createMcpServer } = await import("../mcp/mcp-server.ts");
      const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
      const server = createMcpServer(
        (corpus, ...call) => {
          requireCorpus(caller, corpus);
          return operations.tool(corpus, ...call);
        },
        query.corpus ?? caller.corpora?.[0] ?? "default",
      );
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
      reply.hijack().raw.on("close", () => void server.close());
      await server.connect(transport);
      await transport.handleRequest(raw, reply.raw, body);
    },
  );
  // That is how the protocol says that there is no stream to listen to.
  app.route({
    method: ["GET", "DELETE"],
    url: "/mcp",
    config: READ,
    schema: { hide: true },
    handler: (_, reply) => reply.code(405).header("allow", "POST").send(),
  });
}

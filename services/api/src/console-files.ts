import { existsSync } from "node:fs";
import { join } from "node:path";
import { DeepreadError } from "@deepread/core";
import fastifyStatic from "@fastify/static";
import { z } from "zod";
import { type App, READ } from "./routes/shared.ts";

/** The same from this folder and from the bundle in services/cli/dist. */
const BUILT = join(import.meta.dirname, "../../web/dist");

/** Even if a document's text were taken for markup, it could run nothing and send nothing elsewhere. */
const CONTENT_POLICY =
  "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/** The web console. Its views are told apart by the fragment of the URL, so it is one page. */
export async function addConsoleFiles(app: App): Promise<void> {
  await app.register(async (scope) => {
    // npm gives every file the same date, so after an upgrade these would call the old page current.
    await scope.register(fastifyStatic, { serve: false, cacheControl: false, etag: false, lastModified: false });

    scope.get("/", { config: READ, schema: { hide: true } }, (_, reply) => {
      if (!existsSync(BUILT)) throw new DeepreadError("not_found", "The console is not built. Run: npm run build");
      return reply
        .headers({ "content-security-policy": CONTENT_POLICY, "cache-control": "no-cache" })
        .sendFile("index.html", BUILT);
    });

    const params = z.object({ file: z.string().regex(/^\w[\w.-]*$/) });
    scope.get<{ Params: z.infer<typeof params> }>(
      "/assets/:file",
      { config: READ, logLevel: "warn", schema: { hide: true, params } },
      // Their names hold a digest of their content.
      ({ params }, reply) =>
        reply
          .header("cache-control", "private, max-age=31536000, immutable")
          .sendFile(params.file, join(BUILT, "assets")),
    );
  });
}

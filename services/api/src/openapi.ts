import { batchQuestionSchema, ingestOptionsSchema } from "@deepread/core";
import swagger from "@fastify/swagger";
import { jsonSchemaTransform, jsonSchemaTransformObject } from "fastify-type-provider-zod";
import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };
import type { App } from "./routes/shared.ts";

const uploadSchema = ingestOptionsSchema.extend({
  file: z.array(z.file()).describe("Documents, ZIP archives and manifests, each under its `filename`"),
  note: z.array(z.string()).optional().describe('JSON, `{"name", "metadata"}`, for the file that follows it'),
});

const described = (schema: z.ZodType): object => ({
  ...z.toJSONSchema(schema, { io: "input" }),
  $schema: undefined,
  $defs: undefined,
});

/** Adds what the routes check piece by piece, and so leave out of their own schemas. */
function completed<Description>(description: Description): Description {
  const whole = JSON.parse(JSON.stringify(description));
  const { "/v1/corpora/{c}/documents": documents, "/v1/corpora/{c}/batches": batches } = whole.paths;
  documents.post.requestBody.content["multipart/form-data"] = { schema: described(uploadSchema) };
  batches.post.requestBody.content["application/json"].schema.properties.questions.items =
    described(batchQuestionSchema);
  // "Any JSON" is our only recursive schema, and its references are left dangling. No constraint says the same.
  return JSON.parse(JSON.stringify(whole), (key, value) =>
    key === "$ref" && /schema\d+$/.test(value) ? undefined : value,
  );
}

/** Describes the routes that are added after it. */
export async function addOpenapi(app: App): Promise<void> {
  await app.register(swagger, {
    transform: jsonSchemaTransform,
    transformObject: (document) => completed(jsonSchemaTransformObject(document)),
    openapi: {
      openapi: "3.1.0",
      info: { title: "deepread", version: manifest.version },
      security: [{ bearer: [] }, { basic: [] }],
      components: {
        securitySchemes: { bearer: { type: "http", scheme: "bearer" }, basic: { type: "http", scheme: "basic" } },
      },
    },
  });
}

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildApp } from "@deepread/api/app";
import { SETTING_GROUPS } from "@deepread/core";
import { openLog, openPipeline, parseSettings } from "@deepread/pipeline";
import { expect, test } from "vitest";
import { z } from "zod";

const HOW = "This page is made from the schemas by `npx vitest run test/reference --update`.";

const table = (header: string[], rows: string[][]) =>
  [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

test("the reference of settings is that of the schemas", async () => {
  const groups = Object.entries(SETTING_GROUPS).map(([group, { shape }]) => {
    const rows = Object.entries<z.ZodType>(shape).map(([name, schema]) => {
      const usual = schema.parse(undefined);
      const inner = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? schema.unwrap() : schema;
      const options = inner instanceof z.ZodEnum && inner.options.map((option) => `\`${option}\``);
      return [
        `\`${name}\``,
        usual === undefined ? "" : `\`${usual}\``,
        `${schema.description}${options ? `. One of ${options.join(", ")}` : ""}`,
      ];
    });
    return `## ${group}\n\n${table(["Variable", "Default", "Meaning"], rows)}`;
  });
  const opening = `Flags win over the environment, which wins over \`.env\` in the working folder. An empty value counts as unset.\nGive the API and all workers the same settings, apart from their concurrency.\n\n${HOW}`;
  await expect(`${["# Settings", opening, ...groups].join("\n\n")}\n`).toMatchFileSnapshot("../docs/settings.md");
});

test("the reference of routes is that of the schemas", async () => {
  const settings = parseSettings({ DEEPREAD_HOME: mkdtempSync(join(tmpdir(), "deepread-test-")) });
  const pipeline = await openPipeline(settings, openLog(settings, "error"));
  const app = await buildApp(pipeline);
  const { paths } = (await app.inject("/openapi.json")).json();
  await app.close();
  await pipeline.close();
  rmSync(settings.DEEPREAD_HOME, { recursive: true });

  const rows = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { summary, parameters = [], requestBody }]) => {
      const body = requestBody?.content["application/json"].schema;
      const fields = Object.keys((body?.anyOf?.[0] ?? body)?.properties ?? {});
      const query = parameters.flatMap(({ name, in: place }: Record<string, string>) =>
        place === "query" ? `?${name}` : [],
      );
      return [
        `\`${method.toUpperCase()} ${path}\``,
        summary,
        [...query, ...fields].map((name) => `\`${name}\``).join(" "),
      ];
    }),
  );
  const opening = `\`/openapi.json\` describes every field; [the API](api.md) explains keys, errors and events.\n\n${HOW}`;
  await expect(`# Routes\n\n${opening}\n\n${table(["Route", "Does", "Query and body"], rows)}\n`).toMatchFileSnapshot(
    "../docs/routes.md",
  );
});

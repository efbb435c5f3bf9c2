import { expect, test } from "vitest";
import { startChatServer } from "../support/chat-server.ts";
import { Deployment, onServers } from "../support/deployment.ts";
import { knownModel, writeGoldSet } from "../support/gold-set.ts";

test("each method reaches the workers, and only they need the model", async () => {
  await using chat = await startChatServer(knownModel);
  await using deployment = new Deployment(onServers());
  await deployment.worker(["structure", "index", "agent"], chat.env);
  const methods = ["deepread", "search-only", "one-pass"].flatMap((method) => ["--method", method]);
  const { json, stderr } = await deployment.run(["eval", writeGoldSet(deployment), ...methods, "--json"]);
  expect(json.methods, stderr).toMatchObject({
    deepread: { strict_accuracy: 3 / 6, mean_calls: 2 },
    "search-only": { strict_accuracy: 2 / 6, mean_calls: 1 },
    "one-pass": { strict_accuracy: 3 / 6, evidence_recall: 1 },
  });
});

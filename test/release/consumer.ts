// A user's program. It is copied into a project that has installed deepread, and checked and run there.
import { type Answer, DeepreadClient, DeepreadError } from "deepread/client";

export async function askAboutLease(url: string): Promise<{ answer: Answer | null; refusal: string | undefined }> {
  const client = new DeepreadClient({ url });
  await client.wait(await client.upload("leases", [{ name: "lease.md", content: "The rent is 900 euros." }]));
  const question = await client.ask("leases", { question: "What is the rent?" });
  for await (const { event } of client.events(question.id)) if (event === "end") break;
  const refusal = await client.document("leases", "absent.md").then(
    () => undefined,
    (error: unknown) => (error instanceof DeepreadError ? error.code : undefined),
  );
  return { answer: (await client.wait(question)).result, refusal };
}

// @ts-expect-error Types that had collapsed to `any` would let this pass.
export const unknownOutcome: Answer["outcome"] = "guessed";

import type { KeyInfo } from "@deepread/core";
import { allPages } from "../all-pages.ts";
import { columns, type OutputOptions, printResult, tell } from "../output.ts";
import { openSession } from "../session.ts";

export async function create(
  name: string,
  flags: OutputOptions & { corpus?: string[]; write?: boolean },
): Promise<void> {
  await using session = await openSession();
  const created = await session.operations.createKey({
    name,
    corpora: flags.corpus ?? null,
    access: flags.write ? "write" : "read",
  });
  tell(`Key ${created.id} is shown only this once. A server checks keys only when its DEEPREAD_API_KEY is set.`);
  await printResult(flags, created, () => created.key);
}

export async function list(flags: OutputOptions): Promise<void> {
  await using session = await openSession();
  const keys = (await allPages((page) => session.operations.keys(page))).flatMap((page) => page.keys);
  const row = ({ id, access, corpora, name }: KeyInfo): string[] => [id, access, corpora?.join(", ") ?? "(all)", name];
  await printResult(flags, { keys, next_cursor: null }, () =>
    columns([["ID", "ACCESS", "CORPORA", "NAME"], ...keys.map(row)]),
  );
}

export async function revoke(id: string, flags: OutputOptions): Promise<void> {
  await using session = await openSession();
  const revoked = await session.operations.revokeKey(id);
  await printResult(flags, revoked, () => `Revoked ${revoked.id} ${revoked.name}`);
}

import { type ChatRequest, call, citeFirst, type Script } from "./chat-server.ts";
import type { Deployment } from "./deployment.ts";

export const MARKUP = "<img src=x onerror=alert(1)>";

const FILLER = "Further terms apply as the parties have agreed in writing. ".repeat(5);
const LEASE = `# Lease\n\n## Rent\n\nThe rent is 1,200 euros.\n\n${FILLER}\n\nA deposit of 300 is held.\n\n## Pets\n\nPets are welcome. \`${MARKUP}\`\n`;
const LOAN = "# Loan\n\n## Interest\n\nInterest runs at 4.5%.\n";

/** The two documents alternate, so that a batch runs them in another order than the file's. */
const QUESTIONS = `id,question,answer,doc,evidence
rent,What is the rent?,1200,lease.md,"The rent is 1,200 euros."
interest,What is the interest?,4.5%,loan.md,Interest runs at 4.5%.
upfront,What is paid with the first rent?,300,lease.md,A deposit of 300 is held.
pets,Are pets allowed? ${MARKUP},Yes,lease.md,Pets are welcome.
parking,Is parking part of the rent?,Not answerable,lease.md,
fee,What is the fee beside interest?,Not answerable,loan.md,
`;

export function writeGoldSet(deployment: Deployment): string {
  deployment.file("gold/docs/lease.md", LEASE);
  deployment.file("gold/docs/loan.md", LOAN);
  return deployment.file("gold/questions.csv", QUESTIONS);
}

/** Wrong about the interest and the fee, refuses the pets, and knows the deposit only if it was shown it. */
function answerOf(question: string, shown: string): string {
  const cited = citeFirst(shown);
  if (/parking|pets/.test(question)) return `NOT FOUND ${MARKUP}`;
  if (/first rent/.test(question)) return shown.includes("deposit") ? `300 ${cited}` : `1,200 ${cited}`;
  if (/fee/.test(question)) return `The fee is 50 ${cited} [d9:9:9]`;
  return /rent/.test(question) ? `1,200 euros ${cited}` : `5% ${cited}`;
}

/** `fair` marks by the gold answer, `kind` passes everything, and `mute` gives no verdict. */
function judge({ body, question }: ChatRequest): string {
  if (body.model === "mute") return "Hard to say.";
  const { gold_answer, answer } = JSON.parse(question);
  const isRight = answer.replace(",", "").startsWith(gold_answer ?? "NOT FOUND");
  return `Compared.\nVERDICT: ${isRight || body.model === "kind" ? "CORRECT" : "INCORRECT"}`;
}

/** Searches, reads and answers as far as its tools allow. It is right on 3 of 6 if it sees the deposit, else on 2. */
export const knownModel: Script = (request) => {
  const { body, question, tools, round, latest, system } = request;
  if (body.model !== "scripted") return judge(request);
  if (tools.length === 0 || system.includes("given whole")) return answerOf(question, system);
  const plan = ["retrieve", "read_section"].filter((tool) => tools.includes(tool));
  const sec_id = Number(new RegExp(`(\\d+) ${/pets/.test(question) ? "Pets" : "(?:Rent|Interest)"}`).exec(system)?.[1]);
  if (plan[round] === "retrieve") return call("retrieve", { query: question, top_k: 1 });
  return plan[round] ? call("read_section", { sec_id }) : answerOf(question, latest);
};

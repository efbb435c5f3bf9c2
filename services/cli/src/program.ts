import { Argument, Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import {
  amount,
  capOptions,
  corpusOption,
  docOption,
  exportOptions,
  metaOption,
  passwordOption,
  repeated,
  submitOptions,
  whereOption,
  wholeNumber,
} from "./options.ts";

type Action = (...args: never[]) => Promise<void>;

/** A command's code loads only when it runs, so that `--help` answers at once. */
const lazy =
  <Name extends string>(load: () => Promise<Record<Name, Action>>, name: Name) =>
  async (...args: unknown[]): Promise<void> =>
    (await load())[name](...(args as never[]));

function command(parent: Command, usage: string, description: string, options: Option[] = []): Command {
  const added = parent.command(usage).description(description);
  for (const option of options) added.addOption(option);
  return added.option("--json", "print one JSON value");
}

export function buildProgram(): Command {
  const program = new Command("deepread")
    .description("Reads long documents and answers questions about them, with citations that can be checked.")
    .version(manifest.version)
    .exitOverride();
  addAsking(program.commandsGroup("Ask:"));
  addReading(program.commandsGroup("Read:"));
  addJobs(program.commandsGroup("Jobs:"));
  addEvaluating(program.commandsGroup("Evaluate:"));
  addOperating(program.commandsGroup("Operate:"));
  return program;
}

function addAsking(program: Command): void {
  command(program, "ask <question> [paths...]", "answer a question; given files, about those alone", [
    corpusOption(),
    docOption(),
    whereOption(),
    passwordOption(),
    ...submitOptions(),
  ])
    .option("--type <type>", "of the answer's value: text, number, boolean, date, choice or list")
    .option("--unit <unit>", "of a number, such as 'USD millions'")
    .option("--choice <choice>", "an allowed value; may be repeated", repeated)
    .option("--schema <file>", "a JSON Schema for the answer's value")
    .option("--follows <job>", "follow on from an earlier question")
    .action(lazy(() => import("./commands/ask.ts"), "ask"));

  command(program, "ingest <paths...>", "add files, folders, ZIP archives or an s3:// prefix", [
    corpusOption(),
    metaOption(),
    passwordOption(),
    ...submitOptions(),
  ]).action(lazy(() => import("./commands/ingest.ts"), "ingest"));

  command(program, "batch <questions>", "answer the questions of a CSV, XLSX or JSON lines file", [
    corpusOption(),
    docOption(),
    whereOption(),
    ...exportOptions(),
    ...capOptions(),
    ...submitOptions(),
  ])
    .option("--each-document", "ask every question of every document")
    .option("--estimate", "run a sample, and project tokens, cost and time")
    .option("--sample <n>", "cells in that sample", wholeNumber)
    .option("--price-input <amount>", "of a million input tokens", amount)
    .option("--price-cached-input <amount>", "of a million cached input tokens", amount)
    .option("--price-output <amount>", "of a million output tokens", amount)
    .option("--fresh", "ask again what an earlier batch has answered")
    .action(lazy(() => import("./commands/batch.ts"), "batch"));
}

function addReading(program: Command): void {
  const reading = () => import("./commands/reading.ts");
  const documents = () => import("./commands/documents.ts");

  command(program, "parse <paths...>", "print files as section trees, and store nothing", [
    new Option("--format <format>", "of the output").choices(["markdown", "json"]),
    passwordOption(),
  ])
    .option("--out <dir>", "write NAME.md or NAME.json for each file")
    .option("--keep-furniture", "keep running headers, footers and page numbers")
    .option("--debug <dir>", "draw blocks, order, tables and headings over each page")
    .action(lazy(() => import("./commands/parse.ts"), "parse"));

  command(program, "docs [doc]", "list the documents, or show one", [corpusOption(), whereOption()]).action(
    lazy(documents, "docs"),
  );
  command(program, "toc <doc>", "show a document's contents", [corpusOption()])
    .argument("[sec]", "open this branch", wholeNumber)
    .option("--start-sec <sec>", "go on from this section", wholeNumber)
    .action(lazy(reading, "toc"));
  command(program, "retrieve <query>", "find the best paragraphs", [corpusOption(), docOption(), whereOption()])
    .option("--top-k <n>", "how many", wholeNumber)
    .option("--per-doc <n>", "at most so many from each document", wholeNumber)
    .option("--window <n>", "paragraphs to add before and after each", wholeNumber)
    .option("--offset <n>", "hits to skip", wholeNumber)
    .option("--sec <sec>", "only this section and those below it", wholeNumber)
    .action(lazy(reading, "retrieve"));
  command(program, "read <doc>", "read a section in order", [corpusOption()])
    .argument("<sec>", "the section", wholeNumber)
    .argument("[start]", "the first paragraph", wholeNumber)
    .argument("[end]", "the last paragraph", wholeNumber)
    .option("--revision <revision>", "as a citation names it")
    .option("--start-row <n>", "go on from this row of a long table", wholeNumber)
    .action(lazy(reading, "read"));
  command(program, "find <pattern>", "list and count every occurrence", [corpusOption(), docOption(), whereOption()])
    .option("--regex", "the pattern is a regular expression")
    .option("--offset <n>", "matches to skip", wholeNumber)
    .action(lazy(reading, "find"));
  command(program, "page <doc>", "show a page as text, or save it as an image", [corpusOption()])
    .argument("<page>", "counted from 1", wholeNumber)
    .option("--revision <revision>", "as a citation names it")
    .option("--image <file>", "save it as a PNG file")
    .action(lazy(reading, "page"));
  command(program, "delete <doc>", "remove a document", [corpusOption()]).action(lazy(documents, "remove"));
}

function addJobs(program: Command): void {
  const jobs = () => import("./commands/jobs.ts");
  const noWait = (): Option => new Option("--no-wait", "print the job and leave; needs REDIS_URL or DEEPREAD_URL");

  command(program, "jobs [id]", "list the latest jobs, or show one")
    .option("--corpus <name>", "only this corpus")
    .option("--status <status>", "only queued, running, paused, completed, failed or cancelled jobs")
    .option("--limit <n>", "how many to list", wholeNumber)
    .option("--wait", "wait for the job's end; with no servers, also do its remaining work")
    .action(lazy(jobs, "jobs"));
  command(program, "results <id>", "export a job's rows so far", exportOptions())
    .option("--failed", "only the rows that failed")
    .option("--summary", "counts and sums for each question of a batch")
    .action(lazy(() => import("./commands/results.ts"), "results"));
  command(program, "cancel <id>", "stop a job for good").action(lazy(jobs, "cancel"));
  command(program, "pause <id>", "pause a batch").action(lazy(jobs, "pause"));
  command(program, "resume <id>", "go on with a paused batch", [...capOptions(), ...exportOptions(), noWait()])
    .option("--uncapped", "lift its caps")
    .action(lazy(jobs, "resume"));
  command(program, "retry <id>", "rerun what failed in a job", [...exportOptions(), noWait()]).action(
    lazy(jobs, "retry"),
  );
}

function addEvaluating(program: Command): void {
  const evaluation = () => import("./commands/eval.ts");

  command(program, "eval <questions>", "score methods of reading on questions whose answers are known", capOptions())
    .option(
      "--method <name>",
      "deepread (the default), deepread-window, search-only, read-only, one-pass or all; may be repeated",
      repeated,
    )
    .option("--judge <model>", "a model that marks the answers; may be repeated", repeated)
    .option("--out <dir>", "write report.html and report.json, with every trace")
    .option("--docs <dir>", "the documents; docs/ beside the questions without it")
    .option("--corpus <name>", "the corpus; one of the documents' own without it")
    .option("--sample <n>", "only so many questions, drawn by the seed", wholeNumber)
    .option("--seed <n>", "of that draw", wholeNumber)
    .option("--top-k <n>", "hits that an agent's search shows", wholeNumber)
    .option("--chunks <n>", "chunks that one-pass reads (10)", wholeNumber)
    .option("--chunk-tokens <n>", "their size (800); they overlap by half", wholeNumber)
    .option("--whole-documents", "give the agents short documents whole")
    .option("--whole-corpus", "do not say which document a question is about")
    .option("--price-input <amount>", "of a million input tokens", amount)
    .option("--price-cached-input <amount>", "of a million cached input tokens", amount)
    .option("--price-output <amount>", "of a million output tokens", amount)
    .option("--fresh", "ask again what an earlier run has answered")
    .action(lazy(evaluation, "evaluate"));
  command(program, "compare <before> <after>", "compare two folders of `eval --out`, question by question").action(
    lazy(evaluation, "compare"),
  );
}

function addOperating(program: Command): void {
  command(program, "serve", "serve the API, MCP and Bull Board")
    .option("--port <n>", "DEEPREAD_PORT")
    .option("--host <address>", "DEEPREAD_HOST")
    .action(lazy(() => import("./commands/serve.ts"), "serve"));
  command(program, "worker", "work on some of the queues")
    .addArgument(new Argument("<queues...>").choices(["ocr", "structure", "index", "agent"]))
    .action(lazy(() => import("./commands/worker.ts"), "worker"));
  command(program, "mcp", "offer the reading tools, ingest and ask over MCP (stdio)", [corpusOption()]).action(
    lazy(() => import("./commands/mcp.ts"), "mcp"),
  );
  command(program, "doctor", "check the servers and models, and say what to change").action(
    lazy(() => import("./commands/doctor.ts"), "doctor"),
  );
  command(program, "reindex", "switch a corpus to the embedding model that is set now", [corpusOption()]).action(
    lazy(() => import("./commands/reindex.ts"), "reindex"),
  );

  const backups = () => import("./commands/backup.ts");
  command(program, "backup <dir>", "copy the catalogue and the blobs into a folder").action(lazy(backups, "backup"));
  command(program, "restore <dir>", "fill empty stores from a backup").action(lazy(backups, "restore"));

  const keyCommands = () => import("./commands/keys.ts");
  const keys = program.command("keys").description("create, list and revoke API keys");
  command(keys, "create <name>", "make a key, and show it once")
    .option("--corpus <name>", "limit it to this corpus; may be repeated", repeated)
    .option("--write", "let it ingest and delete, besides searching and asking")
    .action(lazy(keyCommands, "create"));
  command(keys, "list", "list the keys").action(lazy(keyCommands, "list"));
  command(keys, "revoke <id>", "end a key").action(lazy(keyCommands, "revoke"));
}

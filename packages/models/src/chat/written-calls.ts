/** Tool calls that a model wrote into its text, because its server did not recognise them. */

import { parseJson } from "../json.ts";

export interface WrittenCall {
  name: string;
  arguments: string;
}

/** The name of a call whose markup could not be read. */
export const GARBLED_CALL = "unreadable_call";

/** Hermes and Qwen, Llama, Mistral, DeepSeek, Anthropic's XML and OpenAI's Harmony. */
const CALL_MARKUP =
  /<tool_calls?>|<function[=_]|<\|python_tag\|>|\[TOOL_CALLS\]|<[|｜] ?(?:tool[▁_]call|DSML)|<invoke name=|(?:<\|channel\|>\w* )?to=functions\./;

/** A reply that opens like this is a call, even of a tool that does not exist. */
const BARE_CALL = /^(?:```\w*)?[\s[]*\{\s*"name"\s*:\s*"[\w.-]+"\s*,\s*"(?:arguments|parameters)"\s*:/;

/** Markup within a quotation is the document's, not the model's. */
const OPEN_CITATION = /\[\w+:\d+:\d+ ["“][^\]]*$/;

/** A name in markup, with its arguments in the text up to the next one. */
const NAMED_CALL =
  /<function=([\w.-]+)>|invoke name="([\w.-]+)"|tool▁sep[|｜]>(\w+)|begin[|｜]>(\w+)(?=<[|｜]tool▁sep[|｜]>\s*\{)|\[TOOL_CALLS\](\w+)|to=functions\.(\w+)|<tool_call>(\w+)(?=\s*<arg_key>)/g;
const TAGGED_ARGUMENT = /(?:parameter(?:=| name=")(\w+)[^>]*>|<arg_key>(\w+)<\/arg_key>\s*<arg_value>)([\s\S]*?)<\//g;
const KEYWORD_ARGUMENT = /(\w+)\s*[=:]\s*("(?:[^"\\]|\\.)*"|'[^']*'|\[[^\]]*\]|[^,\s)]+)/g;

/** The calls in a reply, and the text before them. Amid prose and without markup, only the names of real tools count. */
export function writtenCalls(text: string, toolNames: readonly string[]): { text: string; calls: WrittenCall[] } {
  const markupAt = text.search(CALL_MARKUP);
  if (markupAt >= 0 && !OPEN_CITATION.test(text.slice(0, markupAt))) {
    const markup = text.slice(markupAt);
    const readings = [namedCalls(markup), jsonCalls(markup), functionCalls(markup, toolNames)];
    const calls = readings.find((found) => found.length > 0) ?? [{ name: GARBLED_CALL, arguments: markup }];
    return { text: text.slice(0, markupAt).trim(), calls };
  }
  // What follows a citation or a value's label is part of an answer, even where it looks like a call.
  const [candidate = ""] = text.split(/\[\w+:\d+:\d+|^\W*VALUE\W*:/m, 1);
  const isBareCall = BARE_CALL.test(candidate);
  const inJson = jsonCalls(candidate).filter(({ name }) => isBareCall || toolNames.includes(name));
  const calls =
    inJson.length > 0 ? inJson : [...functionCalls(candidate, toolNames), ...brokenJsonCall(candidate, toolNames)];
  return { text: calls.length > 0 ? "" : text, calls };
}

function namedCalls(markup: string): WrittenCall[] {
  const names = [...markup.matchAll(NAMED_CALL)];
  return names.map((match, position) => {
    const body = markup.slice(match.index + match[0].length, names[position + 1]?.index);
    const tagged = [...body.matchAll(TAGGED_ARGUMENT)].map(([, key, other, value = ""]) => [
      key ?? other,
      tagValue(value),
    ]);
    const written = tagged.length > 0 ? JSON.stringify(Object.fromEntries(tagged)) : jsonObjects(body)[0];
    return {
      name: match.slice(1).find(Boolean) ?? GARBLED_CALL,
      arguments: written ?? (body.includes("{") ? body : "{}"),
    };
  });
}

/** Lists and objects are JSON. Anything else stays text, which the tool's schema converts as it needs. */
const tagValue = (value: string): unknown => (/^\s*[[{]/.test(value) ? parseJson(value) : undefined) ?? value.trim();

const jsonCalls = (text: string): WrittenCall[] => jsonObjects(text).flatMap((json) => callsIn(parseJson(json)));

function callsIn(value: unknown): WrittenCall[] {
  if (Array.isArray(value)) return value.flatMap(callsIn);
  if (typeof value !== "object" || value === null) return [];
  const fields = value as Record<string, unknown>;
  const name = fields.name ?? fields.tool ?? fields.tool_name ?? fields.function ?? fields.action;
  if (typeof name !== "string") return callsIn(fields.tool_calls ?? fields.tool_call ?? fields.function);
  const given = fields.arguments ?? fields.parameters ?? fields.args ?? fields.input ?? fields.action_input ?? {};
  return [{ name, arguments: typeof given === "string" ? given : JSON.stringify(given) }];
}

function brokenJsonCall(text: string, toolNames: readonly string[]): WrittenCall[] {
  const [, name = "", rest = ""] =
    /\{\s*"name"\s*:\s*"(\w+)"\s*,\s*"(?:arguments|parameters)"\s*:([\s\S]*)/.exec(text) ?? [];
  return toolNames.includes(name) ? [{ name, arguments: rest.trim() }] : [];
}

/** `retrieve(query="net sales")` or `retrieve {"query": "net sales"}`, on a line of its own. */
function functionCalls(text: string, toolNames: readonly string[]): WrittenCall[] {
  const lines = text.matchAll(/^(?:<[^>\n]+>|[[` ])*(\w+) ?(?:\((.*)\)|(\{.*\}))(?:<[^>\n]+>|[\]` ])*$/gm);
  return [...lines].flatMap(([, name = "", listed, json]) => {
    if (!toolNames.includes(name)) return [];
    const inner = (json ?? listed ?? "").trim();
    if (inner.startsWith("{")) return [{ name, arguments: inner }];
    const pairs = [...inner.matchAll(KEYWORD_ARGUMENT)].map(([, key, value = ""]) => [
      key,
      parseJson(value) ?? parseJson(value.replaceAll("'", '"')) ?? value,
    ]);
    return [{ name, arguments: pairs.length > 0 || !inner ? JSON.stringify(Object.fromEntries(pairs)) : inner }];
  });
}

/** The outermost stretches in balanced braces. */
function jsonObjects(text: string): string[] {
  const objects: string[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === "\\") index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = depth > 0;
    else if (character === "{" && depth++ === 0) start = index;
    else if (character === "}" && depth > 0 && --depth === 0) objects.push(text.slice(start, index + 1));
  }
  return objects;
}

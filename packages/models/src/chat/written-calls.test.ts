import { TOOL_NAMES } from "@deepread/core";
import { expect, it } from "vitest";
import { GARBLED_CALL, writtenCalls } from "./written-calls.ts";

const args = '{"query": "net {sales}"}';

it.each([
  `{"name": "retrieve", "arguments": ${args}}`,
  `I will search.\n\`\`\`json\n{"name": "retrieve", "parameters": ${args}}\n\`\`\``,
  `{"tool_calls": [{"type": "function", "function": {"name": "retrieve", "arguments": ${JSON.stringify(args)}}}]}`,
  `<tool_call>[{"name": "retrieve", "arguments": ${args}}]</tool_call>`,
  `<tool_call>\n<function=retrieve>\n<parameter=query>\nnet {sales}\n</parameter>\n</function>\n</tool_call>`,
  `<tool_call>retrieve\n<arg_key>query</arg_key>\n<arg_value>net {sales}</arg_value>\n</tool_call>`,
  `<function=retrieve>${args}</function>`,
  `<|python_tag|>{"name": "retrieve", "parameters": ${args}}`,
  `[TOOL_CALLS]retrieve[ARGS]${args}`,
  `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>retrieve\n\`\`\`json\n${args}\n\`\`\`<｜tool▁call▁end｜>`,
  `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>retrieve<｜tool▁sep｜>${args}<｜tool▁call▁end｜>`,
  `<｜DSML｜function_calls>\n<｜DSML｜invoke name="retrieve">\n<｜DSML｜parameter name="query" string="true">net {sales}</｜DSML｜parameter>\n</｜DSML｜invoke>`,
  `<|channel|>commentary to=functions.retrieve <|constrain|>json<|message|>${args}`,
  `[retrieve(query='net {sales}')]`,
])("reads the call in %s", (text) => {
  const { calls } = writtenCalls(text, TOOL_NAMES);
  expect(calls.map((call) => [call.name, JSON.parse(call.arguments)])).toEqual([
    ["retrieve", { query: "net {sales}" }],
  ]);
});

it("reads several, and keeps the text before them", () => {
  const one = `<tool_call>{"name": "retrieve", "arguments": ${args}}</tool_call>`;
  expect(writtenCalls(`Let me look. ${one}\n${one}`, TOOL_NAMES)).toMatchObject({
    text: "Let me look.",
    calls: [{}, {}],
  });
});

it("takes a broken call for a call", () => {
  expect(writtenCalls("<tool_call>{name: ", TOOL_NAMES).calls).toMatchObject([{ name: GARBLED_CALL }]);
  expect(writtenCalls('{"name": "find", "arguments": {"pattern": "a', TOOL_NAMES).calls).toMatchObject([
    { name: "find" },
  ]);
});

it.each([
  "I could not find (or retrieve) the fee.",
  'The party is {"name": "Acme", "arguments": {}}.',
  'It is the find tool.\nVALUE: {"name": "find"}',
  `The manual shows a call [d1:2:3 "{"name": "retrieve", "arguments": ${args}}"].`,
  'The manual names a tag [d1:2:3 "wrap it in <tool_call> tags"].',
])("leaves the answer %s alone", (text) => {
  expect(writtenCalls(text, TOOL_NAMES)).toEqual({ text, calls: [] });
});

import { expect, test } from "vitest";
import { behaviourOf } from "./trace.ts";

const model = (round: number, ...calls: string[]) => ({
  type: "model",
  round,
  calls,
  text: "",
  input_tokens: 1,
  output_tokens: 1,
});
const tool = (round: number, name: string, fields = {}) => ({
  type: "tool",
  round,
  name,
  args: {},
  status: "done",
  output: "text",
  ...fields,
});

test("a read counts as located only after a search whose result the model had seen", () => {
  const together = [model(1, "retrieve", "read_section"), tool(1, "retrieve"), tool(1, "read_section")];
  expect(behaviourOf(together)).toEqual({ calls: 2, retrieves: 1, reads: 1, locate_then_read: false });
  expect(behaviourOf([...together, model(2, "read_section"), tool(2, "read_section")]).locate_then_read).toBe(true);
});

test("what the reader does by itself is not the model's behaviour", () => {
  const readAgain = [model(1, "retrieve"), tool(1, "retrieve"), tool(1, "retrieve")];
  const inItsPlace = [
    model(2),
    tool(2, "retrieve"),
    model(3, "read_section"),
    tool(3, "read_section", { output: undefined }),
  ];
  expect(behaviourOf([...readAgain, ...inItsPlace])).toEqual({
    calls: 1,
    retrieves: 1,
    reads: 0,
    locate_then_read: false,
  });
});

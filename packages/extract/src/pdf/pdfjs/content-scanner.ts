import type { Internals, Operation, OperatorSpec } from "./internals.ts";

const code = (character: string): number => character.charCodeAt(0);
const END = -1;

const [REGULAR, SPACE, DELIMITER] = [0, 1, 2];
const KINDS = new Uint8Array(256);
for (const character of "\0\t\n\f\r ") KINDS[code(character)] = SPACE;
for (const character of "%()/<>[]{}") KINDS[code(character)] = DELIMITER;

const NO_DIGIT = -1;
const HEX_DIGITS = Int8Array.from({ length: 256 }, (_, byte) => {
  const digit = Number.parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(digit) ? NO_DIGIT : digit;
});

const ESCAPES = new Map(
  Object.entries({ n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", "(": "(", ")": ")", "\\": "\\" }).map(
    ([letter, character]) => [code(letter), character],
  ),
);

/** No operator is longer, so its letters fit in one number. */
const LONGEST_OPERATOR = 3;
/** The most that pdf.js takes. */
const MOST_OPERANDS = 33;
/** Real operands nest twice at most. A limit keeps a file of brackets from overflowing the stack here. */
const DEEPEST_NESTING = 4;

/** The operators by their letters. Those of an inline image are left out, since its data is not made of tokens. */
export function operatorsOf({ Preprocessor }: Internals): Map<number, OperatorSpec> {
  const operators = new Map<number, OperatorSpec>();
  for (const [name, operator] of Object.entries(Preprocessor.opMap)) {
    if (!operator || ["BI", "ID", "EI"].includes(name)) continue;
    operators.set(
      [...name].reduce((key, letter) => (key << 8) | code(letter), 0),
      operator,
    );
  }
  return operators;
}

/**
 * Reads the operations of a content stream that are written plainly, as nearly all are. Whatever is damaged or unusual
 * it refuses, and leaves to pdf.js. Each method that reads an operand returns undefined to refuse it.
 */
export class ContentScanner {
  readonly #bytes: Uint8Array;
  readonly #operators: Map<number, OperatorSpec>;
  readonly #internals: Internals;
  readonly #xref: unknown;
  #at = 0;

  constructor(bytes: Uint8Array, operators: Map<number, OperatorSpec>, internals: Internals, xref: unknown) {
    this.#bytes = bytes;
    this.#operators = operators;
    this.#internals = internals;
    this.#xref = xref;
  }

  /** What has not been read, from the beginning of the operation that was refused. It is a copy: see `Internals.Stream`. */
  get rest(): Uint8Array {
    return this.#bytes.slice(this.#at);
  }

  /** Fills in the next operation. False if it is refused, or there is none. */
  read(operation: Operation): boolean {
    const start = this.#at;
    // Some callers lend an empty array for the operands.
    let operands = operation.args;
    for (let operand = this.#operand(0); operand !== undefined; operand = this.#operand(0)) {
      if (operands) operands.push(operand);
      else operands = [operand];
    }
    const operator = this.#operator();
    const count = operands?.length ?? 0;
    if (!operator || (operator.variableArgs ? count > MOST_OPERANDS : count !== operator.numArgs)) {
      this.#at = start;
      if (operands) operands.length = 0;
      return false;
    }
    operation.fn = operator.id;
    operation.args = operands;
    return true;
  }

  #byte(at: number): number {
    return at < this.#bytes.length ? (this.#bytes[at] ?? END) : END;
  }

  /** Moves past spaces, and returns the byte after them. */
  #peek(): number {
    let byte = this.#byte(this.#at);
    while (byte !== END && KINDS[byte] === SPACE) byte = this.#byte(++this.#at);
    return byte;
  }

  #operator(): OperatorSpec | undefined {
    let at = this.#at;
    let key = 0;
    for (let byte = this.#byte(at); byte !== END && KINDS[byte] === REGULAR; byte = this.#byte(++at)) {
      if (at - this.#at === LONGEST_OPERATOR) return undefined;
      key = (key << 8) | byte;
    }
    this.#at = at;
    return this.#operators.get(key);
  }

  /** A refusal leaves the position at the operand's first byte, with which no operator begins. */
  #operand(depth: number): unknown {
    const byte = this.#peek();
    if ((byte >= 0x30 && byte <= 0x39) || byte === 0x2d || byte === 0x2e) return this.#number();
    if (byte === 0x28) return this.#literalString();
    if (byte === 0x2f) {
      const name = this.#name();
      return name === undefined ? undefined : this.#internals.Name.get(name);
    }
    if (byte === 0x3c && this.#byte(this.#at + 1) !== 0x3c) return this.#hexString();
    if ((byte !== 0x3c && byte !== 0x5b) || depth === DEEPEST_NESTING) return undefined;
    const start = this.#at;
    const collection = byte === 0x5b ? this.#array(depth + 1) : this.#dictionary(depth + 1);
    if (!collection) this.#at = start;
    return collection;
  }

  /** The arithmetic is pdf.js's, so that each number comes out the same to its last bit. */
  #number(): number | undefined {
    const isNegative = this.#byte(this.#at) === 0x2d;
    let at = isNegative ? this.#at + 1 : this.#at;
    let value = 0;
    let divisor = 0;
    let hasDigit = false;
    for (let byte = this.#byte(at); ; byte = this.#byte(++at)) {
      if (byte >= 0x30 && byte <= 0x39) {
        value = value * 10 + (byte - 0x30);
        divisor *= 10;
        hasDigit = true;
      } else if (byte === 0x2e && divisor === 0) divisor = 1;
      else if (byte === 0x2e || byte === 0x2d || !hasDigit) return undefined;
      else break;
    }
    this.#at = at;
    if (divisor > 0) value /= divisor;
    return isNegative ? -value : value;
  }

  #hexString(): string | undefined {
    let text = "";
    let at = this.#at + 1;
    for (; this.#byte(at) !== 0x3e; at += 2) {
      if (at + 1 >= this.#bytes.length) return undefined;
      const high = HEX_DIGITS[this.#byte(at)] ?? NO_DIGIT;
      const low = HEX_DIGITS[this.#byte(at + 1)] ?? NO_DIGIT;
      if (high === NO_DIGIT || low === NO_DIGIT) return undefined;
      text += String.fromCharCode((high << 4) | low);
    }
    this.#at = at + 1;
    return text;
  }

  #literalString(): string | undefined {
    let text = "";
    let open = 1;
    for (let at = this.#at + 1; at < this.#bytes.length; at++) {
      const byte = this.#byte(at);
      if (byte === 0x28) open++;
      if (byte === 0x29 && --open === 0) {
        this.#at = at + 1;
        return text;
      }
      if (byte !== 0x5c) {
        text += String.fromCharCode(byte);
        continue;
      }
      let octal = 0;
      let digits = 0;
      for (; digits < 3 && this.#byte(at + 1) >> 3 === 0x30 >> 3; digits++) octal = octal * 8 + (this.#byte(++at) & 7);
      const character = digits > 0 ? String.fromCharCode(octal) : ESCAPES.get(this.#byte(++at));
      if (character === undefined) return undefined;
      text += character;
    }
    return undefined;
  }

  #name(): string | undefined {
    let name = "";
    let at = this.#at + 1;
    for (let byte = this.#byte(at); byte !== END && KINDS[byte] === REGULAR; byte = this.#byte(++at)) {
      if (byte === 0x23) return undefined;
      name += String.fromCharCode(byte);
    }
    this.#at = at;
    return name;
  }

  #array(depth: number): unknown[] | undefined {
    const items: unknown[] = [];
    this.#at++;
    for (let item = this.#operand(depth); item !== undefined; item = this.#operand(depth)) items.push(item);
    return this.#byte(this.#at++) === 0x5d ? items : undefined;
  }

  #dictionary(depth: number): object | undefined {
    const dictionary = new this.#internals.Dict(this.#xref);
    this.#at += 2;
    while (this.#peek() === 0x2f) {
      const key = this.#name();
      const value = key === undefined ? undefined : this.#operand(depth);
      if (key === undefined || value === undefined) return undefined;
      dictionary.set(key, value);
    }
    return this.#byte(this.#at++) === 0x3e && this.#byte(this.#at++) === 0x3e ? dictionary : undefined;
  }
}

/** Text that is already HTML. Any other value put into `html` is escaped. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Content = Markup | string | number | false | null | undefined | Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false) return "";
  return String(content ?? "").replace(/[&<>"']/g, (special) => `&#${special.charCodeAt(0)};`);
}

export const html = (literals: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(literals.map((literal, at) => literal + sourceOf(contents[at])).join(""));

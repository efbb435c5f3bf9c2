import { childOf, childrenOf, type Element, integerOf } from "../markup/element.ts";

/** Word stores its own styles under English names, but other programs and old templates translate them. */
const HEADING_NAME =
  /^(?:heading|[üu]?berschrift|titre|t[ií]?tulo|titolo|encabezado|kop|rubrik|overskrift|otsikko|nag[łl]?ó?wek|nadpis|címsor|başlık|заголовок|επικεφαλίδα|标题|標題|見出し|제목) ?([1-9])$/i;
/** Outline levels count from 0, and this one means none. */
const BODY_LEVEL = 9;
/** Styles may be based on each other in a circle. */
const MAX_ANCESTORS = 20;

export const wordValue = (parent: Element | undefined, ...path: string[]): string | undefined =>
  childOf(parent, ...path)?.attributes.val;

/** A switch is on by being there, unless its value says otherwise. */
export const isOn = (setting: Element | undefined): boolean =>
  setting !== undefined && !/^(0|false|off|none)$/.test(setting.attributes.val ?? "");

/** What a paragraph or a run has from its style and from those that the style is based on. */
export class Styles {
  readonly #styles: Map<string | undefined, Element>;
  readonly #defaults: Element | undefined;
  readonly #lineages = new Map<string | undefined, Element[]>();
  readonly normal: string | undefined;

  constructor(part: Element | undefined) {
    const styles = childrenOf(part, "style");
    this.#styles = new Map(styles.map((style) => [style.attributes.styleId ?? "", style]));
    this.#defaults = childOf(part, "docDefaults", "rPrDefault");
    this.normal = styles.find(
      ({ attributes }) => attributes.type === "paragraph" && /^(1|true)$/.test(attributes.default ?? ""),
    )?.attributes.styleId;
  }

  /** The style itself, then its ancestors. */
  lineage(id: string | undefined): Element[] {
    return this.#lineages.get(id) ?? this.#traceLineage(id);
  }

  name(id: string | undefined): string {
    return (wordValue(this.#styles.get(id), "name") ?? id ?? "").toLowerCase();
  }

  /** The nearest setting down a path, among an element and its styles. */
  setting(element: Element, styleIds: (string | undefined)[], ...path: string[]): Element | undefined {
    for (const holder of [element, ...styleIds.flatMap((id) => this.lineage(id)), this.#defaults]) {
      const found = childOf(holder, ...path);
      if (found) return found;
    }
    return undefined;
  }

  /** From 1; undefined for body text. */
  headingLevel(paragraph: Element, id: string | undefined): number | undefined {
    const levelIn = (holder: Element): number | undefined => integerOf(wordValue(holder, "pPr", "outlineLvl"));
    const levelNamed = (styleId: string | undefined): number | undefined => {
      const number = integerOf(HEADING_NAME.exec(this.name(styleId))?.[1]);
      return number && number - 1;
    };
    const level = [
      levelNamed(id),
      levelIn(paragraph),
      ...this.lineage(id).map((style) => levelIn(style) ?? levelNamed(style.attributes.styleId)),
    ].find((each) => each !== undefined);
    return level !== undefined && level >= 0 && level < BODY_LEVEL ? level + 1 : undefined;
  }

  #traceLineage(id: string | undefined): Element[] {
    const lineage: Element[] = [];
    for (let style = this.#styles.get(id); style && lineage.length < MAX_ANCESTORS; ) {
      lineage.push(style);
      style = this.#styles.get(wordValue(style, "basedOn"));
    }
    this.#lineages.set(id, lineage);
    return lineage;
  }
}

import { centreY, heightOf, type PositionedPage, type Rect, type TextRun, widthOf } from "@deepread/core";
import { firstWhere } from "../collections.ts";
import { channelsOf } from "../colour.ts";

/** In ems below the baseline. A table's rules stand clear of the descenders. */
const LOWEST_UNDERLINE = 0.2;
/** In ems: an underline also runs under the space at the end of its line. */
const OVERHANG = 0.5;
/** Of 255, between the strongest and the weakest channel: less is a grey. */
const LEAST_SATURATION = 64;

function isColoured({ color }: TextRun): boolean {
  const channels = channelsOf(color);
  return Math.max(...channels) - Math.min(...channels) >= LEAST_SATURATION;
}

/** The page's rules without the underlines of links, which would part every line of a wrapped cell from the next. */
export function withoutLinkUnderlines({ rules, runs }: PositionedPage): Rect[] {
  const links = runs
    .filter((run) => run.color !== "#000000" && !run.angle && isColoured(run))
    .sort((a, b) => a.baseline - b.baseline);
  const isUnderline = (rule: Rect): boolean => {
    const y = centreY(rule);
    for (let at = firstWhere(links, ({ baseline }) => baseline > y) - 1; ; at--) {
      const link = links[at];
      if (!link || y - link.baseline > LOWEST_UNDERLINE * link.size) return false;
      if (rule.x0 > link.x0 - OVERHANG * link.size && rule.x1 < link.x1 + OVERHANG * link.size) return true;
    }
  };
  return rules.filter((rule) => widthOf(rule) < heightOf(rule) || !isUnderline(rule));
}

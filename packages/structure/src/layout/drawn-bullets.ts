import { centreY, heightOf, type PositionedPage, type Rect, type TextRun, widthOf } from "@deepread/core";

/** In points. */
const [MIN_DOT, MAX_DOT] = [1.5, 6];
/** In points, between width and height: what differs more is a dash or a tick. */
const ROUND_TOLERANCE = 0.5;
/** In ems below the top of a run: a bullet stands beside the small letters, not above them. */
const MIN_DROP = 0.2;
/** In ems, from the dot to its item. */
const MAX_GAP = 2.5;
/** More dots than this are a scatter plot. */
const MAX_BULLETS = 100;

/** Browsers draw the bullets of a list as shapes. Gives each the character that it stands for. */
export function withDrawnBullets(runs: TextRun[], { drawings }: PositionedPage): TextRun[] {
  const dots = drawings.filter(isDot);
  if (dots.length === 0 || dots.length > MAX_BULLETS) return runs;
  const dotOf = new Map<TextRun, Rect>();
  for (const dot of dots) {
    const level = runs.filter((run) => centreY(dot) > run.y0 + MIN_DROP * run.size && centreY(dot) < run.baseline);
    const item = level.find((run) => run.x0 > dot.x1 && run.x0 - dot.x1 < MAX_GAP * run.size);
    const opensLine = item && !level.some((run) => run.x0 < dot.x1 && dot.x0 - run.x1 < run.size);
    if (opensLine && /\p{L}{2}/u.test(item.text)) dotOf.set(item, dot);
  }
  return runs.flatMap((run) => {
    const dot = dotOf.get(run);
    return dot ? [{ ...run, x0: dot.x0, x1: dot.x1, text: "•" }, run] : run;
  });
}

const isDot = (shape: Rect): boolean =>
  widthOf(shape) >= MIN_DOT &&
  widthOf(shape) <= MAX_DOT &&
  Math.abs(widthOf(shape) - heightOf(shape)) < ROUND_TOLERANCE;

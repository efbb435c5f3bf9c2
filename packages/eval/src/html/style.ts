import { Markup } from "./markup.ts";

export const STYLE = new Markup(`
:root { color-scheme: light dark; --page: light-dark(#f6f7f9, #14171c); --card: light-dark(#fff, #1c2027);
  --ink: light-dark(#1b2230, #e5e8ee); --muted: light-dark(#5d6778, #9aa4b5); --line: light-dark(#e1e5eb, #303743); }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 1180px; margin: auto; padding: 32px 20px 64px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 36px 0 12px; font-size: 18px; }
h3 { margin: 0; font-size: 15px; }
p, ul { margin: 6px 0; }
.muted { color: var(--muted); font-size: 13px; font-weight: 400; }
.card, figure { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.card { overflow-x: auto; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(320px, 1fr)); gap: 14px; margin-top: 24px; }
figure { margin: 0; padding: 14px 16px 8px; }
figcaption { margin-bottom: 10px; font-weight: 600; }
svg { font-size: 12px; fill: var(--ink); }
.tick { fill: var(--muted); font-size: 10px; }
.figure { font-weight: 600; }
.grid { stroke: var(--line); }
.whisker { fill: none; stroke: var(--ink); }
.m0 { fill: #4f86e8; } .m1 { fill: #4dbbc4; } .m2 { fill: #eda944; } .m3 { fill: #a689e0; } .m4 { fill: #9aa4b5; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 7px 14px; text-align: right; white-space: nowrap; }
th:first-child { text-align: left; white-space: normal; overflow-wrap: normal; }
tbody th { font-weight: 400; }
tbody tr, .question { border-top: 1px solid var(--line); }
.question:first-child { border: 0; }
summary { cursor: pointer; }
.question > summary { display: flex; gap: 14px; padding: 9px 16px; }
.question > summary:hover, tbody tr:hover { background: var(--page); }
.marks { display: flex; flex: none; gap: 3px; }
.mark { display: inline-block; width: 22px; height: 22px; border-radius: 5px; font-size: 13px; line-height: 22px; text-align: center; }
.right { background: light-dark(#d9f2e2, #1b3d2a); color: light-dark(#14663a, #7fdca4); }
.wrong { background: light-dark(#fbe0de, #4a2322); color: light-dark(#a8261d, #f5a09a); }
.open { background: var(--line); color: var(--muted); }
.body { padding: 0 16px 16px; }
.result { margin-top: 12px; padding: 12px 14px; border: 1px solid var(--line); border-radius: 8px; }
.text, pre { white-space: pre-wrap; }
pre { max-height: 360px; margin: 6px 0; padding: 10px; overflow: auto; background: var(--page); border-radius: 6px; }
pre, code { font: 12.5px/1.5 ui-monospace, monospace; }
.trace { margin: 6px 0 0; font-size: 14px; }
.filter { margin-bottom: 10px; }
label { margin-right: 16px; white-space: nowrap; }
main:has(#missed:checked) .question:not(.missed), main:has(#split:checked) .question:not(.split) { display: none; }
`);

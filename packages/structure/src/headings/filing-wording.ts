const STATEMENT =
  /^(?:(?:unaudited|condensed|consolidated|combined)\s+){1,3}(?:balance\s+sheets?|(?:income|cash\s+flows?)\s+statements?|statements?\s+of\s+(?:changes\s+in\s+)?(?:operations|income|earnings|comprehensive|cash|financial\s+(?:position|condition)|(?:redeemable|convertible|common|total|share|stock|partners|members)\S*|equity))[^.:]{0,70}$/i;
const NOTES =
  /^notes\s+to\s+(?:the\s+)?(?:(?:unaudited|condensed|consolidated|combined)\s+){0,3}financial\s+statements(?:\s*\(unaudited\))?$/i;
const REPORT =
  /^(?:reports?\s+of\s+independent\s+(?:registered\s+public\s+accounting\s+firm|auditors?)|index\s+to\s+(?:the\s+)?(?:consolidated\s+)?financial\s+statements|schedule\s+II\b)/i;

export const isStatementTitle = (text: string): boolean => STATEMENT.test(text);
export const isNotesTitle = (text: string): boolean => NOTES.test(text);
/** The auditor's report and the index, which stand beside the statements. */
export const isReportTitle = (text: string): boolean => REPORT.test(text);

/** These stand between a company's name and a line of units, often in the same type as both. */
export const isFilingTitle = (text: string): boolean =>
  /^\p{Lu}/u.test(text) && (isStatementTitle(text) || isNotesTitle(text));

// Numbers and lists as the report writes them. words.py rounds in the same way.

const MISSING = "–";

function points(share, decimals = 1) {
  if (share == null) return MISSING;
  const steps = Math.floor(Math.abs(share) * 10 ** (2 + decimals) + 0.500001);
  return (share < 0 && steps ? "−" : "") + (steps / 10 ** decimals).toFixed(decimals);
}

const percent = (share) => (share == null ? MISSING : `${points(share)}%`);
const signed = (share) => (share >= 0.0005 ? "+" : "") + points(share);
const strengthText = (strength) => (strength == null ? MISSING : signed(strength / 100));
const whole = (number) => (number == null ? MISSING : number.toLocaleString("en-US"));
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const interval = (row) => (row.ci_low == null ? MISSING : `${points(row.ci_low)} to ${percent(row.ci_high)}`);
const likely = (row) => (row.ci_low == null ? "" : ` (likely range ${interval(row)})`);
const lines = (...texts) => texts.filter(Boolean).join("\n");

const rateInWords = (row) =>
  `Chosen ${whole(row.wins)} of ${counted(row.comparisons, "time")}: ${percent(row.win_rate)}${likely(row)}`;

function listed(names, most = 6) {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} others`] : names;
  return [shown.slice(0, -1).join(", "), shown.at(-1)].filter(Boolean).join(" and ");
}

const RATE_HEADS = ["Chosen", "Offered", "Win-rate", "Likely range"];
const rateCells = (row) => [whole(row.wins), whole(row.comparisons), percent(row.win_rate), interval(row)];

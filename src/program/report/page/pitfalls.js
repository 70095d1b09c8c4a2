// Shows why a level is as hard as it is: where along its solution the naive player would go wrong.

/** The surprisal, in bits, from which the naive player's odds are given as a power of ten. */
const BITS_OF_LONG_ODDS = 20;

/** The part of the level's dialog that explains its difficulty. */
class PitfallView {
  /** @param {(step: number) => void} jump Shows the board after that many moves. */
  constructor(jump) {
    this.jump = jump;
    /** @type {{ moveName: string, stepName: string, pitfalls: Pitfall[], isComplete: boolean }} */
    this.shown = { moveName: "", stepName: "", pitfalls: [], isComplete: false };
  }

  /** Fills in the explanation and the chart for a level whose solution has `steps` moves. @param {Level} level @param {number} steps */
  open(level, steps) {
    const [, isComplete, pitfalls] = level.pitfalls ?? [level.index, 0, []];
    const { choiceName, moveUnit } = GAMES[level.game];
    this.shown = { moveName: choiceName, stepName: moveUnit.slice(0, -1), pitfalls, isComplete: Boolean(isComplete) };
    /** @param {Pitfall} pitfall */
    const bar = ([step, percent]) => html("div", { style: `left: ${(100 * step) / steps}%; height: max(${percent}%, 2px)` });
    byId("risks").replaceChildren(...pitfalls.map(bar));
    byId("risks").hidden = byId("risk").hidden = !pitfalls.length;
    const odds = oddsOf(level);
    const unsearched = "This run has too many levels to show where it goes wrong in each. The page of a smaller run would.";
    if (odds) byId("why").replaceChildren(odds, ...(level.pitfalls ? this.summary() : [unsearched]));
  }

  /** Returns the sentence that names the likeliest pitfall, with a link to it. */
  summary() {
    const { moveName, stepName, pitfalls, isComplete } = this.shown;
    if (!pitfalls.length) {
      return [isComplete ? `Along this solution, no ${moveName} that it would try loses the level.` : `A short search found no losing ${moveName} along this solution.`];
    }
    const [step, percent] = pitfalls.reduce((worst, each) => (each[1] > worst[1] ? each : worst));
    const place = button("link", () => this.jump(step), step ? `after ${stepName} ${grouped(step)}` : "at the start");
    const lead = isComplete ? "It is likeliest to go wrong " : "As far as a short search can tell, it is likeliest to go wrong ";
    return [lead, place, `, where it picks a losing ${moveName} ${this.frequency(percent)}.`];
  }

  /** Returns a chance in words. It is only a lower bound if the search was cut short. @param {number} percent */
  frequency(percent) {
    if (percent < 1) return "now and then";
    return `${this.shown.isComplete ? "" : "at least "}${Math.min(percent, 99)}% of the time`;
  }

  /** Says what can go wrong after `step` moves, and returns the losing moves there. @param {number} step */
  show(step) {
    const { moveName, pitfalls } = this.shown;
    const here = pitfalls.find(([at]) => at === step);
    byId("risk").textContent = here
      ? `A ${moveName} along a red arrow loses the level. The naive player picks one ${this.frequency(here[1])}.`
      : "The bars show the naive player's chance of going wrong at each step.";
    return here?.[2] ?? [];
  }
}

/** Returns the sentence that gives the naive player's chance of winning a level, if that is known. @param {Level} level */
function oddsOf({ surprisal }) {
  if (surprisal === null) return "";
  const player = "A naive player, who avoids only obvious blunders, wins";
  if (surprisal < 0.01) return `${player} every time. `;
  if (surprisal < 2) return `${player} about ${Math.round(100 / 2 ** surprisal)}% of tries. `;
  const powerOfTen = [...String(Math.round(surprisal * Math.log10(2)))].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
  const tries = surprisal < BITS_OF_LONG_ODDS ? grouped(Math.round(Number((2 ** surprisal).toPrecision(2)))) : `10${powerOfTen.join("")}`;
  return `${player} about one try in ${tries}. `;
}

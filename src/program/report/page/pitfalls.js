// Shows why a level is as hard as it is: where along its solution the naive player would go wrong.

/** The surprisal, in bits, from which the naive player's odds are given as a power of ten. */
const BITS_OF_LONG_ODDS = 20;
/** The surprisal, in bits, below which the naive player is said to win every time. */
const BITS_OF_A_SURE_WIN = 0.01;

/** The part of a level's dialog that explains its difficulty. */
class PitfallView {
  /**
   * Fills in the explanation and the chart.
   * @param {Level} level
   * @param {string} letters The level's solution.
   * @param {(step: number) => void} jump Shows the board after that many moves.
   */
  constructor(level, letters, jump) {
    const [, isComplete, pitfalls] = level.pitfalls ?? [level.index, 0, []];
    this.letters = letters;
    this.pitfalls = pitfalls;
    this.isComplete = Boolean(isComplete);
    this.style = GAMES[level.game];

    /** @param {Pitfall} pitfall */
    const bar = ([step, percent]) => html("div", { style: `left: ${(100 * step) / letters.length}%; height: max(${percent}%, 2px)` });
    byId("risks").replaceChildren(...pitfalls.map(bar));
    byId("risks").hidden = byId("risk").hidden = !pitfalls.length;
    if (level.surprisal === null || !letters) return;
    const finding = pitfalls.length ? this.likeliest(jump) : [this.absence(level)];
    byId("why").replaceChildren(this.odds(level.surprisal), " ", ...finding);
  }

  /** Returns the sentence that gives the naive player's chance of winning. @param {number} surprisal */
  odds(surprisal) {
    const player = "A naive player, who avoids only obvious blunders, wins";
    if (surprisal < BITS_OF_A_SURE_WIN) return `${player} every time.`;
    if (surprisal < 2) return `${player} ${this.style.oddsAre} ${Math.floor(100 / 2 ** surprisal)}% of tries.`;
    const exponent = [...String(Math.ceil(surprisal * Math.log10(2)))].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
    const tries = surprisal < BITS_OF_LONG_ODDS ? grouped(Math.round(Number((2 ** surprisal).toPrecision(2)))) : `10${exponent.join("")}`;
    return `${player} ${this.style.oddsAre} one try in ${tries}.`;
  }

  /** Returns the sentence that says why a level shows no pitfall. @param {Level} level */
  absence({ pitfalls, surprisal }) {
    const move = this.style.choiceName;
    if (Number(surprisal) < BITS_OF_A_SURE_WIN) return "Only the length of the solution counts toward the difficulty.";
    if (!pitfalls) return "The page had no time to find where it goes wrong, which that of a smaller run would show.";
    if (!this.isComplete) return `A short search found no losing ${move} along this solution.`;
    return `No ${move} that it would try along this solution loses, so it can go wrong only after leaving it.`;
  }

  /** Returns the sentence that names the likeliest pitfall, with a link to it. @param {(step: number) => void} jump */
  likeliest(jump) {
    const { moveUnit, choiceName } = this.style;
    const [step, percent] = this.pitfalls.reduce((worst, each) => (each[1] > worst[1] ? each : worst));
    const lead = this.isComplete ? "It is likeliest to go wrong " : "As far as a short search can tell, it is likeliest to go wrong ";
    const place = button("link", () => jump(step), step ? `after ${moveUnit.slice(0, -1)} ${grouped(step)}` : "at the start");
    return [lead, html("span", { class: "whole" }, place, ","), ` ${this.frequency(percent)}. A red arrow marks a ${choiceName} that loses.`];
  }

  /** Returns a chance in words. It is only a lower bound if the search was cut short. @param {number} percent */
  frequency(percent) {
    if (percent < 1) return "now and then";
    return `${this.isComplete ? "" : "at least "}${Math.min(percent, 99)}% of the time`;
  }

  /** Says what can go wrong after `step` moves, and returns the losing moves there. @param {number} step */
  show(step) {
    // Walking changes no choice, so a pitfall lasts until the next push.
    let beforeWalk = step;
    while (/[lurd]/.test(this.letters[beforeWalk - 1] ?? "")) beforeWalk--;
    const here = this.pitfalls.find(([at]) => at === beforeWalk);
    byId("risk").textContent = here ? `Here it goes wrong ${this.frequency(here[1])}.` : "Bars show where it may go wrong.";
    return here?.[2] ?? [];
  }
}

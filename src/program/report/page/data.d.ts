// The JSON that the page embeds, and what its scripts make of it. Only the fields that they read are listed.

type Game = "curling" | "push";
type Status = "solved" | "unsolvable" | "feasible" | "unknown" | "invalid";
/** A histogram: how often each value occurs. */
type Counts = Record<string, number>;
/** A boolean, written as a number to save space. */
type Flag = 0 | 1;

/** A part of a list. If it is a string, it is the array deflated and encoded in Base64. */
type Block<T> = T[] | string;

/** All the JSON that the page embeds. */
interface Embedded {
  run: Run;
  facts: Block<Facts>[];
  drawings: Block<Drawing | Excerpt>[];
  pitfalls: Block<LevelPitfalls>[];
}

/** What the table shows of one level. The game, status, reason and grade are indices into the run's lists of them. */
type Facts = [
  index: number,
  file: string,
  number: number,
  line: number,
  title: string,
  author: string,
  game: [game: number, ownRules: Rules | null],
  result: [status: number, hasGained: Flag],
  reason: number | null,
  ownDetail: string,
  lowerBound: number | null,
  moves: number | null,
  pushes: number | null,
  nanoseconds: number,
  score: [tenths: number, grade: number, isEstimate: Flag, hundredthsOfBits: number | null] | null,
  original: [file: string, number: number] | null,
];

/** A level's board. Cells are numbered in reading order. The walls are one bit per cell, in Base64. */
type Drawing = [
  index: number,
  width: number,
  height: number,
  hasImpliedBorder: Flag,
  walls: string,
  pieces: number[],
  goals: number[],
  players: number[],
  solution: string,
  marks: number[],
  marksAreCutShort: Flag,
];

/** A level's text that could not be made into a board, with the character at fault. */
type Excerpt = [index: number, text: string, blamed: [row: number, column: number] | null];

/** A push or a throw after which the level has no solution, with the cell of its box or stone. */
type LosingMove = [cell: number, letter: string];

/** The position after `step` moves of a solution, and the chance that the naive player makes one of these moves there. */
type Pitfall = [step: number, percent: number, moves: LosingMove[]];

/** The pitfalls that were found along a level's solution. Unless the search is complete, other moves may lose too. */
type LevelPitfalls = [index: number, isComplete: Flag, found: Pitfall[]];

/** The properties of a level that the table's filters test. */
interface Traits {
  game: Game;
  status: Status;
  reason: string | null;
  isDuplicate: boolean;
  /** Whether the run has improved on an earlier one's result. */
  hasGained: boolean;
}

/** The number of the run's levels that share all these properties. */
interface Class extends Traits {
  wasSearched: boolean;
  count: number;
}

/** A level that the page holds, decoded from its `Facts` and its `Drawing` or `Excerpt`. */
interface Level extends Traits {
  index: number;
  file: string;
  number: number;
  line: number;
  title: string;
  author: string;
  detail: string;
  /** The curling rules that the level was solved under. */
  rules: Rules;
  /** What the length and the bound count: the objective's first quantity. */
  unit: string;
  length: number | null;
  lowerBound: number | null;
  moves: number | null;
  pushes: number | null;
  seconds: number;
  difficulty: number | null;
  grade: string | null;
  /** Whether a longer run might change the difficulty. */
  isEstimate: boolean;
  /** Minus log2 of the chance that the naive player wins. */
  surprisal: number | null;
  /** The place, as `file:number`, of the earlier level that this one repeats. */
  original: string | null;
  drawing?: Drawing;
  excerpt?: Excerpt;
  pitfalls?: LevelPitfalls;
}

/** The table's filters, its order and the open level, as the URL has them. An empty string means no choice. */
interface View {
  /** The search query. */
  q: string;
  /** The key of the kind of level to show. */
  show: string;
  game: string;
  file: string;
  author: string;
  /** The key of the column to sort by, after a `-` for descending order. */
  sort: string;
  /** The place, as `file:number`, of the level whose dialog is open. */
  level: string;
  /** How many moves of that level's solution have been played. */
  step: string;
}

/** The distribution of a figure over a game's levels. */
interface Spread {
  min: number | null;
  median: number | null;
  max: number | null;
  histogram: Counts;
}

/** One game's entry in summary.json. */
interface GameSummary {
  levels: number;
  objective: string;
  optimal: Spread;
  difficulty: Spread;
  /** How many levels have a difficulty, and how many of those are estimates. */
  rated: number;
  estimated: number;
  timing: { p50: number; p99: number } | null;
}

/** A file that was skipped or could not be read in full, with the reason. */
interface FileNote {
  file: string;
  reason: string;
}

/** The rules of curling. */
interface Rules {
  max_throws: number | null;
  blocks: "break" | "fixed";
  edge: "open" | "wall";
}

/** The content of summary.json, with its lists and strings shortened. */
interface Summary {
  version: string;
  difficulty_version: number;
  complete: boolean;
  levels: number;
  reused: number;
  gained: { decided: number; solutions: number; shortened: number; bounds: number };
  files: number;
  status: Record<Status, number>;
  games: Record<string, GameSummary>;
  wall_seconds: number;
  options: Rules & { paths: string[]; shards: { count: number; held: number[] } };
  skipped_files: FileNote[];
  unreadable_files: FileNote[];
  warnings: { file: string; line: number | null; code: string; message: string }[];
}

/** The data about the run as a whole. */
interface Run {
  summary: Summary;
  skipped_count: number;
  unreadable_count: number;
  warning_count: number;
  lacks_shards: boolean;
  /** The number of levels in each class, over the whole run. */
  census: Class[];
  /** The number of levels in the run's first files, which were selected whole for the page. */
  levels_in_whole_files: number;
  /** The fewest rated levels that a file needs to get a difficulty curve. */
  fewest_rated_levels: number;
  /** The difficulty curves of the files whose levels are not all on the page. */
  curves: { file: string; points: [first: number, last: number, meanTenths: number | null, hasEstimate: Flag][] }[];
  games: Game[];
  statuses: Status[];
  reasons: [code: string, explanation: string][];
  grades: string[];
}

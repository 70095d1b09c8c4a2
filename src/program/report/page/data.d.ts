// The JSON that the page embeds, and what its scripts make of it. Only the fields that they read are listed.

type Game = "curling" | "push";
type Status = "solved" | "unsolvable" | "feasible" | "unknown" | "invalid";
type Counts = Record<string, number>;
type Flag = 0 | 1;

/** A string is an array that has been deflated and put in Base64. */
type Block<T> = T[] | string;

interface Embedded {
  run: Run;
  facts: Block<Facts>[];
  drawings: Block<Drawing | Excerpt>[];
}

/** The game, status, reason and grade are places in the run's lists of them. */
type Facts = [
  index: number,
  file: string,
  number: number,
  line: number,
  title: string,
  author: string,
  game: number,
  status: number,
  reason: number | null,
  ownDetail: string,
  lowerBound: number | null,
  moves: number | null,
  pushes: number | null,
  nanoseconds: number,
  score: [tenths: number, grade: number] | null,
  original: [file: string, number: number] | null,
];

/** Cells are numbered in reading order. The walls are a bit a cell, in Base64. */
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

/** Text that is no board. */
type Excerpt = [index: number, text: string, blamed: [row: number, column: number] | null];

/** What the filters ask of a level. */
interface Traits {
  game: Game;
  status: Status;
  reason: string | null;
  isDuplicate: boolean;
}

/** The run's levels that are alike in all this. */
interface Class extends Traits {
  isRated: boolean;
  wasSearched: boolean;
  count: number;
}

interface Level extends Traits {
  index: number;
  file: string;
  number: number;
  line: number;
  title: string;
  author: string;
  detail: string;
  /** What the length and the bound count: the objective's first quantity. */
  unit: string;
  length: number | null;
  lowerBound: number | null;
  moves: number | null;
  pushes: number | null;
  seconds: number;
  difficulty: number | null;
  grade: string | null;
  /** The place of the level that it repeats. */
  original: string | null;
  drawing?: Drawing;
  excerpt?: Excerpt;
}

/** What the address says. An empty text means that nothing is chosen. */
interface View {
  q: string;
  show: string;
  game: string;
  file: string;
  /** A column's key, after a `-` for the greatest first. */
  sort: string;
  /** The place of the open level. */
  level: string;
}

interface Spread {
  min: number | null;
  median: number | null;
  max: number | null;
  histogram: Counts;
}

interface GameSummary {
  levels: number;
  objective: string;
  optimal: Spread;
  difficulty: Spread;
  timing: { p50: number; p99: number } | null;
}

interface FileNote {
  file: string;
  reason: string;
}

interface Rules {
  max_throws: number | null;
  blocks: "break" | "fixed";
  edge: "open" | "wall";
}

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

interface Run {
  summary: Summary;
  skipped_count: number;
  unreadable_count: number;
  warning_count: number;
  lacks_shards: boolean;
  census: Class[];
  levels_in_whole_files: number;
  fewest_rated_levels: number;
  /** Of files whose levels are not all on the page. */
  curves: { file: string; points: [first: number, last: number, meanTenths: number | null, hasEstimate: Flag][] }[];
  games: Game[];
  statuses: Status[];
  reasons: [code: string, explanation: string][];
  grades: string[];
}

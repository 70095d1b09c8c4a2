//! Test helpers: a temporary folder to run the program in, and small levels to give it.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

/// The path of the `puzzlemill` binary under test.
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_puzzlemill");
/// A curling level, as a digit grid, that takes one throw.
pub const RINK: &str = "3 2\n2 0 3\n0 0 0\n";
/// A Sokoban level, in XSB, that takes two pushes to the right.
pub const ROOM: &str = "######\n#@$ .#\n######\n";

/// Returns the absolute path of a file in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A predicate on a level's record.
pub type Condition<'a> = &'a dyn Fn(&Value) -> bool;

/// The text that a finished process wrote to standard output and standard error.
pub struct Ran {
    pub out: String,
    pub err: String,
}

/// A temporary folder in which a test writes files and runs the program.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Returns the absolute path of a file in the sandbox.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file in the sandbox, and creates its folders.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file or folder of the repository into the sandbox, as `name`.
    pub fn copy(&self, source: &str, name: &str) {
        for entry in walkdir::WalkDir::new(project(source))
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file())
        {
            let target = Path::new(name).join(entry.path().strip_prefix(project(source)).unwrap());
            self.write(
                target.to_str().unwrap().trim_end_matches(['/', '\\']),
                std::fs::read(entry.path()).unwrap(),
            );
        }
    }

    /// Returns a command that runs the program in the sandbox, with the words of `line` as its
    /// arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(line.split(' '))
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
    }

    /// Returns a command that runs a Bash script in the sandbox, with the program on its `PATH`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        let path = format!(
            "{}:{}",
            Path::new(PROGRAM).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        command
            .args(["-euc", script])
            .env("PATH", path)
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
    }

    /// Runs the program with the arguments in `line`, and asserts that it exits with `code`.
    #[track_caller]
    pub fn run(&self, line: &str, code: i32) -> Ran {
        finish(self.command(line), code)
    }

    /// Is like [`run`](Self::run), with the file `input` as standard input.
    #[track_caller]
    pub fn run_on(&self, input: &str, line: &str, code: i32) -> Ran {
        let mut command = self.command(line);
        command.stdin(std::fs::File::open(self.path(input)).unwrap());
        finish(command, code)
    }

    /// Starts the program in the background, and discards its output.
    pub fn start(&self, line: &str) -> Running {
        Running(
            self.command(line)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    /// Runs `solve --fresh` into the folder `out`, asserts that it exits with `code`, and returns
    /// the records.
    #[track_caller]
    pub fn solve(&self, arguments: &str, code: i32) -> Vec<Value> {
        self.run(&format!("solve {arguments} --out out --fresh"), code);
        self.records("out")
    }

    /// Returns the records in `levels.jsonl` of the run folder `run`.
    pub fn records(&self, run: &str) -> Vec<Value> {
        json_lines(&self.read(&format!("{run}/levels.jsonl")))
    }

    /// Returns a run's records with `seconds` set to null, since only that field differs between
    /// runs.
    pub fn timeless(&self, run: &str) -> Vec<Value> {
        let mut records = self.records(run);
        records
            .iter_mut()
            .for_each(|record| record["seconds"] = Value::Null);
        records
    }

    /// Returns the content of `summary.json` of the run folder `run`.
    pub fn summary(&self, run: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{run}/summary.json"))).unwrap()
    }

    /// Returns the rows of a CSV file, each as a map from column name to cell.
    pub fn table(&self, name: &str) -> Vec<std::collections::HashMap<String, String>> {
        csv::Reader::from_path(self.path(name))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    /// Runs `generate` with `arguments`, and saves its output as the file `name`.
    pub fn generate(&self, name: &str, arguments: &str) {
        self.write(name, self.run(&format!("generate {arguments}"), 0).out);
    }

    /// Writes a level for which a solution is easy to find, but the optimum is far out of reach.
    pub fn write_hard_level(&self, name: &str) {
        self.copy("tests/fixtures/hard.xsb", name);
    }
}

/// Runs `command` to its end, asserts that it exits with `code`, and returns its output.
#[track_caller]
pub fn finish(mut command: Command, code: i32) -> Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{err}");
    Ran { out, err }
}

/// A child process that is killed when this value is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Polls `is_so` until it returns true. Panics after a minute, with `what` in the message.
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Parses each line of `text` as JSON.
pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Returns a JSON value as it is written in a CSV cell: null is empty, and a string has no quotes.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Returns the value of `field` in each record, as text.
pub fn column(records: &[Value], field: &str) -> Vec<String> {
    records
        .iter()
        .map(|record| as_text(&record[field]))
        .collect()
}

//! Benchmarks the solvers against the textbook methods, on the sample corpus. Run it with `cargo
//! bench`.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use puzzlemill::{Level, Objective, Options, Reader};

/// Returns the levels of a file in corpus/generated.
fn read(name: &str) -> Vec<Level> {
    Reader::new()
        .read_file(format!(
            "{}/corpus/generated/{name}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .expect("the sample corpus")
}

/// Solves each level, and returns its optimum, or `None` if it has no proven one.
fn optima(levels: &[Level], options: &Options) -> Vec<Option<u32>> {
    levels
        .iter()
        .map(|level| level.solve(options).expect("a valid level").optimal())
        .collect()
}

/// Times the curling and one-box solvers and their textbook methods, after checking that they
/// agree.
fn beside_the_textbook(criterion: &mut Criterion) {
    for name in ["curling-20x20.txt", "push-one-box.txt"] {
        let levels = read(name);
        let textbook = || {
            levels
                .iter()
                .map(Level::solve_by_textbook)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            optima(&levels, &Options::new()),
            textbook(),
            "a fast wrong answer is worth nothing"
        );
        let mut group = criterion.benchmark_group(name);
        group
            .throughput(Throughput::Elements(levels.len() as u64))
            .sample_size(20);
        group.bench_function("core", |bencher| {
            bencher.iter(|| optima(&levels, &Options::new()))
        });
        group.bench_function("textbook", |bencher| bencher.iter(textbook));
    }
}

/// Times the solver for several boxes, for the fewest pushes and for the fewest moves.
fn many_boxes(criterion: &mut Criterion) {
    let levels = read("push-many-boxes.xsb");
    let mut group = criterion.benchmark_group("push-many-boxes.xsb");
    group
        .throughput(Throughput::Elements(levels.len() as u64))
        .sample_size(10);
    for objective in [Objective::Pushes, Objective::Moves] {
        group.bench_function(objective.code(), |bencher| {
            bencher.iter(|| optima(&levels, &Options::new().objective(objective)))
        });
    }
}

criterion_group!(benches, beside_the_textbook, many_boxes);
criterion_main!(benches);

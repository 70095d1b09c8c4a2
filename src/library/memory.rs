//! How much memory the searches may use if the user does not say.

use std::sync::LazyLock;

use puzzlemill_core::search::MemoryPool;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Returns a pool of `limit` bytes, or by default of half of what the machine, its cgroup and Slurm
/// allow.
pub(crate) fn memory_pool(limit: Option<u64>) -> MemoryPool {
    static ALLOWED: LazyLock<u64> = LazyLock::new(allowed_memory);
    MemoryPool::new(limit.unwrap_or_else(|| *ALLOWED / 2))
}

/// Returns the least number of bytes that the machine, its cgroup and Slurm allow.
fn allowed_memory() -> u64 {
    const FALLBACK_BYTES: u64 = 4 << 30;
    let known = [system_memory(), slurm_memory()];
    known.into_iter().flatten().min().unwrap_or(FALLBACK_BYTES)
}

/// Returns the bytes of memory that a Slurm job has asked for. Many clusters enforce that by
/// killing the job, and have no cgroup that shows it.
fn slurm_memory() -> Option<u64> {
    // `--mem 0` asks for all of the node's memory, so 0 sets no limit.
    let number = |name: &str| {
        let value = std::env::var(name).ok()?;
        value.trim().parse::<u64>().ok().filter(|&value| value > 0)
    };
    // A task's own CPUs come first, because other tasks of the job may share the node.
    let cpus = number("SLURM_CPUS_PER_TASK")
        .or_else(|| number("SLURM_CPUS_ON_NODE"))
        .unwrap_or(1);
    let per_node = number("SLURM_MEM_PER_NODE");
    let for_all_cpus = number("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cpus));
    let mebibytes = per_node.into_iter().chain(for_all_cpus).min()?;
    Some(mebibytes.saturating_mul(1 << 20))
}

/// Returns the machine's memory in bytes, or its cgroup's limit if that is less.
fn system_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid)?.cgroup_limits()
    });
    let known = [
        system.total_memory(),
        cgroup.map_or(0, |limits| limits.total_memory),
    ];
    known.into_iter().filter(|&bytes| bytes > 0).min()
}

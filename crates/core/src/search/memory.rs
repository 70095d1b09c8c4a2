use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Searches this small never touch the shared pool.
const FREE_BYTES: usize = 128 << 10;

/// Holds memory of a pool that running searches have a better claim to.
pub(crate) trait Reclaimable: Send + Sync {
    /// Frees some of it. Says whether there was any.
    fn give_up_some(&self) -> bool;
}

/// The memory that all running searches share. A clone is the same pool.
#[derive(Clone, Debug)]
pub(crate) struct MemoryPool {
    size: usize,
    lent: Arc<AtomicUsize>,
    /// Weak, since it holds accounts, which hold the pool.
    reclaimable: Option<Weak<dyn Reclaimable>>,
    /// What an account may use beyond what it has borrowed.
    pub(super) free_bytes: usize,
}

impl MemoryPool {
    /// A pool of `size` bytes, or by default of half of what the machine, its cgroup and Slurm
    /// allow.
    pub fn new(size: Option<u64>) -> Self {
        static ALLOWED: std::sync::LazyLock<u64> = std::sync::LazyLock::new(allowed_memory);
        let size = size.unwrap_or_else(|| *ALLOWED / 2);
        Self {
            size: usize::try_from(size).unwrap_or(usize::MAX),
            lent: Arc::default(),
            reclaimable: None,
            free_bytes: FREE_BYTES,
        }
    }

    /// A pool that counts every byte, so that small levels can run short too.
    #[cfg(test)]
    pub fn exact(size: usize) -> Self {
        Self {
            size,
            lent: Arc::default(),
            reclaimable: None,
            free_bytes: 0,
        }
    }

    /// Makes the pool take memory back from `holder` before it refuses any.
    pub fn reclaiming_from(self, holder: &Arc<impl Reclaimable + 'static>) -> Self {
        Self {
            reclaimable: Some(Arc::downgrade(holder) as _),
            ..self
        }
    }

    /// Frees some memory that no running search holds. Says whether there was any.
    pub(super) fn reclaim(&self) -> bool {
        let holder = self.reclaimable.as_ref().and_then(Weak::upgrade);
        holder.is_some_and(|holder| holder.give_up_some())
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// What all searches hold at this moment.
    pub fn lent(&self) -> usize {
        self.lent.load(Ordering::Relaxed)
    }

    /// Whether it could lend so much more. It reclaims what that takes.
    pub fn can_spare(&self, bytes: usize) -> bool {
        while self.size.saturating_sub(self.lent()) < bytes {
            if bytes > self.size || !self.reclaim() {
                return false;
            }
        }
        true
    }

    /// Keeps the allocator from holding much more than the pool lends. It changes the whole
    /// process.
    #[cfg(feature = "cli")]
    pub fn tune_allocator(&self) {
        // By default glibc comes to serve blocks of up to 32 MiB from heaps that it seldom gives
        // back. Under a limit of 64 MiB, hard levels then peaked at 139 MiB, and with this at 84
        // MiB. There is no safe call for it.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        #[expect(unsafe_code)]
        {
            let largest_heap_block = (self.size / 64).clamp(1 << 20, 16 << 20) as libc::c_int;
            // SAFETY: `mallopt` takes two integers, and does its own locking.
            unsafe {
                libc::mallopt(libc::M_MMAP_THRESHOLD, largest_heap_block);
                libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * largest_heap_block);
            }
        }
    }

    /// If it refuses, it says how much it has lent.
    pub(super) fn borrow(&self, bytes: usize) -> Result<(), usize> {
        let fits = |lent: usize| lent.checked_add(bytes).filter(|&total| total <= self.size);
        self.lent
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits)
            .map(drop)
    }

    pub(super) fn give_back(&self, bytes: usize) {
        self.lent.fetch_sub(bytes, Ordering::Relaxed);
    }
}

fn allowed_memory() -> u64 {
    const IF_UNKNOWN: u64 = 4 << 30;
    let known = [system_memory(), slurm_memory()];
    known.into_iter().flatten().min().unwrap_or(IF_UNKNOWN)
}

/// Returns the memory that a Slurm job has asked for. Many clusters enforce it by killing the job,
/// and have no cgroup that shows it.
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

/// Returns the machine's memory, or its cgroup's if that is less.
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

//! One pass over the listing, on all cores. The calling thread shows progress, and saves results on
//! a timer.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::claims::{Claims, SharedChunk};
use super::crew::{Starved, on_all_threads};
use super::gains::Gains;
use super::monitor::{Monitor, Statuses};
use super::selection::Pass;
use super::shelf::Shelf;
use super::worker::{Visit, Worker};
use super::{Signals, lock};
use crate::progress::Progress;
use crate::search::MemoryPool;
use crate::store::{Activity, Batch, Herald, Journal, Run};

const TICK: Duration = Duration::from_millis(100);
const TICKS_A_SAVE: u32 = 5;

/// What all passes of a run share.
pub(super) struct Context<'a> {
    pub run: &'a Run,
    pub journal: &'a Journal,
    pub pool: &'a MemoryPool,
    pub shelf: &'a Shelf,
    pub gains: &'a Gains,
    pub signals: &'a Signals,
    pub herald: &'a Herald,
    pub progress: &'a Progress,
    pub deadline: Option<Instant>,
}

/// Counts of levels after a pass.
#[derive(Clone, Copy, Default)]
pub(super) struct Remaining {
    pub statuses: Statuses,
    /// More time could help these.
    pub open: u64,
    /// The open levels without a solution.
    pub unsolved: u64,
    /// These have a score of an older version.
    pub outdated: u64,
}

/// One thread's results that wait for the journal. Aligned so that two threads never write to one
/// cache line.
#[repr(align(128))]
struct Unsaved(Mutex<Batch>);

struct Running<'a> {
    context: &'a Context<'a>,
    pass: Pass<'a>,
    number: u32,
    claims: Claims,
    monitor: Monitor,
    unsaved: Vec<Unsaved>,
}

/// `number` counts the passes from 1, and `carried` is what the last one has counted.
pub(super) fn run(
    pass: Pass,
    number: u32,
    carried: Statuses,
    context: &Context,
) -> Result<Remaining> {
    let threads = rayon::current_num_threads();
    let running = &Running {
        context,
        pass,
        number,
        claims: Claims::new(context.run.chunks()?, threads),
        monitor: Monitor::new(threads, carried),
        unsaved: (0..threads)
            .map(|_| Unsaved(Mutex::new(Batch::new())))
            .collect(),
    };
    let _unsaved = context.signals.hold_exit();
    let (sender, ended) = mpsc::channel();
    rayon::in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(running.work())));
        running
            .supervise(&ended)
            .inspect_err(|_| context.signals.cancel())
    })?;
    Ok(Remaining {
        statuses: running.monitor.statuses(),
        open: running.monitor.total(|gauges| &gauges.open),
        unsolved: running.monitor.total(|gauges| &gauges.unsolved),
        outdated: running.monitor.total(|gauges| &gauges.outdated),
    })
}

impl Running<'_> {
    fn worker(&self, thread: usize) -> Result<Worker<'_>> {
        Worker::new(
            self.context,
            self.pass,
            &self.monitor,
            thread,
            &self.unsaved[thread].0,
        )
    }

    fn work(&self) -> Result<()> {
        let signals = self.context.signals;
        let together = |thread, starved: &Starved<(Arc<SharedChunk>, usize)>| {
            let mut worker = self.worker(thread)?;
            while let Some(shared) = self.claims.next_chunk(thread)? {
                while let Some(place) = shared.claim() {
                    if signals.is_cancelled() {
                        return Ok(());
                    } else if worker.visit(&shared.chunk, place, false)? == Visit::Starved {
                        starved.add((Arc::clone(&shared), place));
                    }
                }
            }
            anyhow::Ok(())
        };
        let alone = |(shared, place): (Arc<SharedChunk>, usize)| {
            if !signals.is_cancelled() {
                self.claims.return_to(0, &shared);
                self.worker(0)?.visit(&shared.chunk, place, true)?;
            }
            Ok(())
        };
        // One thread's failure ends the others' searches.
        on_all_threads(
            |thread, starved| together(thread, starved).inspect_err(|_| signals.cancel()),
            alone,
        )
    }

    fn supervise(&self, ended: &Receiver<Result<()>>) -> Result<()> {
        let Context {
            journal,
            signals,
            progress,
            herald,
            deadline,
            ..
        } = self.context;
        for tick in 1.. {
            let time_left = deadline
                .filter(|_| !signals.is_cancelled())
                .map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if time_left == Some(Duration::ZERO) {
                signals.cancel();
            }
            match ended.recv_timeout(time_left.map_or(TICK, |left| left.min(TICK))) {
                Ok(worked) => return worked.and_then(|()| self.save()),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            progress.update(self.monitor.total(|gauges| &gauges.done), || {
                self.monitor.notes(&self.claims)
            });
            if tick % TICKS_A_SAVE == 1 {
                let levels = self.monitor.in_progress(&self.claims);
                herald.announce(Activity::Solving, Some(self.number), levels);
            }
            if tick % TICKS_A_SAVE == 0 || signals.is_cancelled() {
                self.save()?;
                journal.sync()?;
            }
        }
        self.save()?;
        Err(anyhow!("a thread of the solver has failed"))
    }

    fn save(&self) -> Result<()> {
        let Context { run, journal, .. } = self.context;
        self.unsaved
            .iter()
            .try_for_each(|unsaved| journal.append(&mut lock(&unsaved.0), run))
    }
}

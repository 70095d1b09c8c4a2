//! One pass over the listing, on all cores. The calling thread shows progress, and saves results on
//! a timer.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use puzzlemill_core::search::{Interim, MemoryPool, Starved, lock, on_all_threads};

use super::Signals;
use super::checkpoint::Checkpoints;
use super::claims::{Bookmark, Claims, SharedChunk};
use super::gains::Gains;
use super::monitor::{Monitor, Statuses};
use super::selection::{Allotment, Pass};
use super::shelf::Shelf;
use super::worker::{Visit, Worker};
use crate::program::store::{Activity, Announcer, Journal, JournalBatch, Run};
use crate::program::terminal::progress::Progress;

const TICK: Duration = Duration::from_millis(100);
const TICKS_A_SAVE: u32 = 5;
/// A running search gets at most one record in so many ticks, however often it gains.
const TICKS_A_CHECKPOINT: u32 = 15;

/// What all passes of a run share.
pub(super) struct Context<'a> {
    pub run: &'a Run,
    pub journal: &'a Journal,
    pub pool: &'a MemoryPool,
    pub shelf: &'a Shelf,
    pub gains: &'a Gains,
    pub signals: &'a Signals,
    pub announcer: &'a Announcer,
    pub progress: &'a Progress,
    pub deadline: Option<Instant>,
}

impl Context<'_> {
    pub fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}

/// Counts of levels after a pass.
#[derive(Default)]
pub(super) struct Remaining {
    pub statuses: Statuses,
    /// More time could help these.
    pub open: u64,
    /// The open levels without a solution.
    pub unsolved: u64,
    /// As many of those as there are threads.
    pub some_unsolved: Vec<Bookmark>,
    /// These have a score of an older version.
    pub outdated: u64,
}

/// Levels that each keep a thread for the whole `length` of a pass, while the other threads go
/// through the rest.
#[derive(Default)]
pub(super) struct Foremost {
    pub levels: Vec<Bookmark>,
    pub length: Duration,
}

/// One thread's results that wait for the journal. Aligned so that two threads never write to one
/// cache line.
#[repr(align(128))]
pub(super) struct Unsaved {
    /// The thread takes this lock between any two searches, and clears `interim` under it. So
    /// whoever holds the lock sees the gains of one search, and no later record of its level.
    pub batch: Mutex<JournalBatch>,
    /// The gains of the thread's running search.
    pub interim: Interim,
}

struct Running<'a> {
    context: &'a Context<'a>,
    pass: Pass<'a>,
    number: u32,
    foremost: &'a Foremost,
    some_unsolved: Mutex<Vec<Bookmark>>,
    claims: Claims,
    monitor: Monitor,
    unsaved: Vec<Unsaved>,
}

/// `number` counts the passes from 1, and `carried` is what the last one has counted.
pub(super) fn run(
    pass: Pass,
    number: u32,
    foremost: &Foremost,
    carried: Statuses,
    context: &Context,
) -> Result<Remaining> {
    let threads = rayon::current_num_threads();
    let running = &Running {
        context,
        pass,
        number,
        foremost,
        some_unsolved: Mutex::default(),
        claims: Claims::new(context.run.chunks()?, threads),
        monitor: Monitor::new(threads, carried),
        unsaved: (0..threads)
            .map(|_| Unsaved {
                batch: Mutex::new(JournalBatch::new()),
                interim: Interim::default(),
            })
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
        some_unsolved: lock(&running.some_unsolved).clone(),
        outdated: running.monitor.total(|gauges| &gauges.outdated),
    })
}

impl Running<'_> {
    fn worker<'w>(&'w self, pass: Pass<'w>, thread: usize) -> Result<Worker<'w>> {
        let unsaved = &self.unsaved[thread];
        Worker::new(self.context, pass, &self.monitor, thread, unsaved)
    }

    fn work(&self) -> Result<()> {
        let signals = self.context.signals;
        let alone = |level: Bookmark| {
            if !signals.is_cancelled() {
                self.claims.return_to(0, &level.shared);
                let mut worker = self.worker(self.pass, 0)?;
                if worker.visit(&level.shared.chunk, level.place, true)? == Visit::Unsolved {
                    self.note_unsolved(level);
                }
            }
            Ok(())
        };
        // One thread's failure ends the others' searches.
        let together = |thread, starved: &Starved<Bookmark>| {
            let worked = self.work_of_a_thread(thread, starved);
            worked.inspect_err(|_| signals.cancel())
        };
        on_all_threads(together, alone)
    }

    fn work_of_a_thread(&self, thread: usize, starved: &Starved<Bookmark>) -> Result<()> {
        let visit = |worker: &mut Worker, shared: &Arc<SharedChunk>, place| {
            match worker.visit(&shared.chunk, place, false)? {
                Visit::Done => {}
                Visit::Unsolved => self.note_unsolved(Bookmark::new(shared, place)),
                Visit::Starved => starved.add(Bookmark::new(shared, place)),
            }
            anyhow::Ok(())
        };
        let Foremost { levels, length } = self.foremost;
        if let Some(level) = levels.get(thread) {
            let pass = Pass {
                allotment: Some(Allotment::even(*length)),
                ..self.pass
            };
            self.claims.return_to(thread, &level.shared);
            visit(&mut self.worker(pass, thread)?, &level.shared, level.place)?;
        }
        let mut worker = self.worker(self.pass, thread)?;
        while let Some(shared) = self.claims.next_chunk(thread)? {
            while let Some(place) = shared.claim() {
                if self.context.signals.is_cancelled() {
                    return Ok(());
                } else if !levels.iter().any(|level| level.is_at(&shared.chunk, place)) {
                    visit(&mut worker, &shared, place)?;
                }
            }
        }
        Ok(())
    }

    fn note_unsolved(&self, level: Bookmark) {
        let mut levels = lock(&self.some_unsolved);
        if levels.len() < self.unsaved.len() {
            levels.push(level);
        }
    }

    fn supervise(&self, ended: &Receiver<Result<()>>) -> Result<()> {
        let Context {
            journal,
            signals,
            progress,
            announcer,
            deadline,
            ..
        } = self.context;
        let mut checkpoints = Checkpoints::new(self.context.run)?;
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
                announcer.announce(Activity::Solving, Some(self.number), levels);
            }
            if tick % TICKS_A_CHECKPOINT == 0 {
                self.add_checkpoints(&mut checkpoints)?;
            }
            if tick % TICKS_A_SAVE == 0 || signals.is_cancelled() {
                self.save()?;
                journal.sync()?;
            }
        }
        self.save()?;
        Err(anyhow!("a thread of the solver has failed"))
    }

    fn add_checkpoints(&self, checkpoints: &mut Checkpoints) -> Result<()> {
        for (thread, unsaved) in self.unsaved.iter().enumerate() {
            let mut batch = lock(&unsaved.batch);
            if let Some(at_work) = self.monitor.level_of(thread, &self.claims) {
                checkpoints.add(&at_work, &unsaved.interim, &mut batch)?;
            }
        }
        Ok(())
    }

    fn save(&self) -> Result<()> {
        let Context { run, journal, .. } = self.context;
        self.unsaved
            .iter()
            .try_for_each(|unsaved| journal.append(&mut lock(&unsaved.batch), run))
    }
}

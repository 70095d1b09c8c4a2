//! A bucket queue, for small integer scores whose minimum never falls.

use crate::search::{Meter, Stop};

/// The index that marks the end of a linked list.
const END: u32 = u32::MAX;

/// A queued item with its tie-breaker, as a node of a linked list.
struct Link<T> {
    item: T,
    tie: u32,
    next: u32,
}

/// A priority queue that pops the lowest score first, and among those the lowest tie-breaker.
///
/// Among equal items, those that were added while their score was the current one come first,
/// newest first. Those that were added before then follow, oldest first.
///
/// It keeps a linked list for each score, and for the lowest score a list for each tie-breaker.
pub(super) struct Queue<T> {
    /// The nodes of all lists, including the unused ones.
    links: Vec<Link<T>>,
    /// The head of the list of unused links.
    unused: u32,
    /// The lowest score that may still be in the queue.
    score: u32,
    /// The head of the list for each score above the current one, indexed from `first_score`.
    by_score: Vec<u32>,
    /// The score that the queue was created with.
    first_score: u32,
    /// The head of the list for each tie-breaker, among the items with the current score.
    by_tie: Vec<u32>,
    /// An index into `by_tie` before which all lists are empty.
    lowest_tie: usize,
    len: usize,
}

impl<T: Copy> Queue<T> {
    /// Creates an empty queue whose current score is `score`.
    pub fn new(score: u32) -> Self {
        Self {
            links: Vec::new(),
            unused: END,
            score,
            by_score: Vec::new(),
            first_score: score,
            by_tie: Vec::new(),
            lowest_tie: 0,
            len: 0,
        }
    }

    /// Returns the current score, which is the lowest that may still be in the queue.
    pub fn score(&self) -> u32 {
        self.score
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds `item` with a score and a tie-breaker. A score below the current one counts as the
    /// current one.
    #[inline(always)]
    pub fn push(&mut self, score: u32, tie: u32, item: T, meter: &mut Meter) -> Result<(), Stop> {
        if self.unused == END {
            self.add_unused_links(item, meter)?;
        }
        let is_current = score <= self.score;
        let (heads, key) = if is_current {
            (&mut self.by_tie, tie)
        } else {
            (&mut self.by_score, score - self.first_score)
        };
        self.lowest_tie = self
            .lowest_tie
            .min(if is_current { tie as usize } else { usize::MAX });
        let first = head(heads, key, meter)?;
        let next = std::mem::replace(first, self.unused);
        let link = &mut self.links[self.unused as usize];
        self.unused = std::mem::replace(link, Link { item, tie, next }).next;
        self.len += 1;
        Ok(())
    }

    /// Allocates a batch of unused list nodes, with copies of `item` as placeholders. Allocating
    /// many at once makes it rare that `push` finds none, so that branch is well predicted.
    #[cold]
    fn add_unused_links(&mut self, item: T, meter: &mut Meter) -> Result<(), Stop> {
        const COUNT: u32 = 64;
        meter.reserve(&mut self.links, COUNT as usize)?;
        self.unused = self.links.len() as u32;
        let followers = (self.unused + 1..self.unused + COUNT).chain([END]);
        self.links
            .extend(followers.map(|next| Link { item, tie: 0, next }));
        Ok(())
    }

    /// Removes and returns the item with the lowest score and tie-breaker, or `None` if the queue
    /// is empty.
    #[inline]
    pub fn pop(&mut self, meter: &mut Meter) -> Result<Option<T>, Stop> {
        if self.len == 0 {
            return Ok(None);
        }
        loop {
            match self.by_tie.get(self.lowest_tie) {
                Some(&END) => self.lowest_tie += 1,
                Some(&index) => {
                    let link = &mut self.links[index as usize];
                    self.by_tie[self.lowest_tie] = std::mem::replace(&mut link.next, self.unused);
                    self.unused = index;
                    self.len -= 1;
                    return Ok(Some(link.item));
                }
                None => self.next_score(meter)?,
            }
        }
    }

    /// Raises the current score by one, and moves the items that have the new score into `by_tie`,
    /// which has one list for each tie-breaker.
    fn next_score(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.score += 1;
        let mut index = std::mem::replace(
            &mut self.by_score[(self.score - self.first_score) as usize],
            END,
        );
        while let Some(link) = self.links.get_mut(index as usize) {
            self.lowest_tie = self.lowest_tie.min(link.tie as usize);
            let first = head(&mut self.by_tie, link.tie, meter)?;
            index = std::mem::replace(&mut link.next, std::mem::replace(first, index));
        }
        Ok(())
    }
}

/// Returns the head of the list for `key`, after growing `heads` with empty lists if it is too
/// short.
#[inline]
fn head<'a>(heads: &'a mut Vec<u32>, key: u32, meter: &mut Meter) -> Result<&'a mut u32, Stop> {
    let key = key as usize;
    if key >= heads.len() {
        meter.reserve(heads, key + 1 - heads.len())?;
        heads.resize(key + 1, END);
    }
    Ok(&mut heads[key])
}

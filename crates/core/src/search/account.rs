use super::{MemoryPool, Stop};

/// The memory that one search holds. Dropping the account gives it back to the pool.
#[derive(Debug, Default)]
pub struct Account {
    used: usize,
    borrowed: usize,
    lender: Option<MemoryPool>,
    /// What the pool had lent to other accounts when it last refused this one.
    lent_to_others: usize,
}

impl Account {
    /// An account that has borrowed all of these bytes, however few they are.
    pub fn holding(bytes: usize, pool: &MemoryPool) -> Result<Self, Stop> {
        let mut account = Self::default();
        account.borrow_up_to(bytes, pool).map(|()| account)
    }

    pub fn used(&self) -> usize {
        self.used
    }

    pub fn borrowed(&self) -> usize {
        self.borrowed
    }

    /// What it uses of the allowance that the pool does not count.
    pub fn unborrowed(&self) -> usize {
        self.used.saturating_sub(self.borrowed)
    }

    /// What the pool had lent at its last refusal, with this account as it stands now.
    pub fn lent_at_refusal(&self) -> usize {
        self.lent_to_others + self.borrowed
    }

    #[inline]
    pub(super) fn charge(&mut self, bytes: usize, pool: &MemoryPool) -> Result<(), Stop> {
        let used = self.used.saturating_add(bytes);
        if used > self.borrowed + pool.untracked_bytes {
            self.borrow_up_to(used, pool)?;
        }
        self.used = used;
        Ok(())
    }

    #[cold]
    fn borrow_up_to(&mut self, total: usize, pool: &MemoryPool) -> Result<(), Stop> {
        if total > pool.size() {
            // Nobody is to blame for a wish that the whole pool could not meet.
            self.lent_to_others = 0;
            return Err(Stop::Memory);
        }
        while let Err(lent) = pool.borrow(total - self.borrowed) {
            if !pool.reclaim() {
                self.lent_to_others = lent - self.borrowed;
                return Err(Stop::Memory);
            }
        }
        self.borrowed = total;
        self.lender.get_or_insert_with(|| pool.clone());
        Ok(())
    }

    /// Takes over what another account holds.
    pub fn absorb(&mut self, mut other: Self) {
        self.used += other.used;
        self.borrowed += other.borrowed;
        self.lent_to_others = self.lent_to_others.max(other.lent_to_others);
        self.lender = other.lender.take().or(self.lender.take());
    }

    pub fn refund(&mut self, bytes: usize) {
        self.used -= bytes;
        if let Some(pool) = &self.lender
            && self.borrowed > self.used
        {
            pool.give_back(self.borrowed - self.used);
            self.borrowed = self.used;
        }
    }
}

impl Drop for Account {
    #[inline]
    fn drop(&mut self) {
        if let Some(pool) = &self.lender {
            pool.give_back(self.borrowed);
        }
    }
}

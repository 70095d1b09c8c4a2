//! The dotted paths by which options name the fields of a JSON record.

use crate::ReadOptions;

/// The keys of a dotted path such as `meta.board` that remain to be followed into a JSON value. It
/// is empty, or just `.`, once the value that the path names has been reached.
#[derive(Clone, Copy)]
pub(crate) struct FieldPath<'a>(&'a str);

impl<'a> FieldPath<'a> {
    pub fn new(path: &'a str) -> Self {
        Self(path)
    }

    pub(super) fn is_at_its_end(self) -> bool {
        matches!(self.0, "" | ".")
    }

    /// Returns the part of the path `whole` that has already been followed, given that `self` is
    /// the remainder. For `meta.board` with the remainder `board`, that is `meta.`.
    pub(super) fn steps_taken(self, whole: Self) -> &'a str {
        whole.0.strip_suffix(self.0).unwrap_or_default()
    }

    /// Returns the rest of the path after the object key `key`, or `None` if the path does not
    /// begin with that key. The key may itself contain dots: `a.b.c` after the key `a.b` is `c`.
    pub fn after(self, key: &str) -> Option<Self> {
        let after = |path: &'a str| match path.strip_prefix(key)? {
            "" => Some(Self("")),
            rest => rest.strip_prefix('.').map(Self),
        };
        let path = Some(self.0).filter(|_| !self.is_at_its_end())?;
        after(path).or_else(|| after(path.strip_prefix('.')?))
    }

    /// Returns the number that the path begins with and the rest of the path, or `None` if its
    /// first key is no whole number.
    fn index(self) -> Option<(isize, Self)> {
        let path = self.0.strip_prefix('.').unwrap_or(self.0);
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        Some((key.parse().ok()?, Self(rest)))
    }

    /// Returns the rest of the path after the item `place` of an array of `length` items, or `None`
    /// if the path does not begin with its index. A negative index counts from the end.
    fn after_item(self, place: usize, length: usize) -> Option<Self> {
        let (index, rest) = self.index()?;
        let origin = if index < 0 { length } else { 0 };
        (origin.checked_add_signed(index) == Some(place)).then_some(rest)
    }
}

/// A field whose value is copied whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CopiedField {
    /// The `--goals-field`.
    Goals,
    /// The curling rules.
    Rules,
    /// The `--keep` with this index.
    Kept(usize),
}

/// What remains of the options' paths on reaching one JSON value. A path is absent if it was not
/// given, or does not lead through this value.
#[derive(Clone, Default)]
pub(super) struct FieldPaths<'a> {
    pub board: Option<FieldPath<'a>>,
    pub id: Option<FieldPath<'a>>,
    pub solution: Option<FieldPath<'a>>,
    pub copied: Vec<(CopiedField, FieldPath<'a>)>,
}

impl<'a> FieldPaths<'a> {
    /// Returns the paths that `options` give. Without a `--field`, the record itself is the board.
    pub fn of(options: &'a ReadOptions) -> Self {
        let path = |name: &'a Option<String>| name.as_deref().map(FieldPath::new);
        let goals = path(&options.goals_field).map(|path| (CopiedField::Goals, path));
        let kept = options.kept_fields.iter().enumerate();
        let kept = kept.map(|(index, name)| (CopiedField::Kept(index), FieldPath(name)));
        Self {
            board: path(&options.field).or(Some(FieldPath("."))),
            id: path(&options.id_field),
            solution: path(&options.solution_field),
            copied: goals.into_iter().chain(kept).collect(),
        }
    }

    /// Returns these paths, and that of a record's curling rules.
    pub fn with_rules(mut self, path: &'a str) -> Self {
        self.copied.push((CopiedField::Rules, FieldPath(path)));
        self
    }

    fn all(&self) -> impl Iterator<Item = FieldPath<'a>> {
        let single = [self.board, self.id, self.solution].into_iter().flatten();
        single.chain(self.copied.iter().map(|&(_, path)| path))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.board.or(self.id).or(self.solution).is_none() && self.copied.is_empty()
    }

    pub fn end_at_a_board_or_answer(&self) -> bool {
        let mut paths = [self.board, self.solution].into_iter().flatten();
        paths.any(FieldPath::is_at_its_end)
    }

    /// Returns true if the value here is copied whole, or is a board or an answer of which a part
    /// is.
    #[inline]
    pub fn need_a_copy(&self) -> bool {
        self.copied.iter().any(|&(field, path)| {
            // Rules never stand within a board, and a copy of a whole file's boards would not
            // stream.
            let may_be_within = field != CopiedField::Rules;
            path.is_at_its_end() || may_be_within && self.end_at_a_board_or_answer()
        })
    }

    /// Returns true if an array here is entered by index. Otherwise the board's path steps through
    /// it, and each item is a record.
    pub fn begin_with_an_index(&self) -> bool {
        let has_one = |path: FieldPath| path.index().is_some();
        self.board.map_or_else(|| self.all().any(has_one), has_one)
    }

    /// Returns these paths, with those of `start` in place of the ones that are absent. The board's
    /// path stays as it is.
    #[inline]
    pub fn completed_by(&self, start: &Self) -> Self {
        let onward = |&(field, path): &(CopiedField, FieldPath<'a>)| {
            let ours = self.copied.iter().find(|&&(other, _)| other == field);
            ours.copied().unwrap_or((field, path))
        };
        Self {
            board: self.board,
            id: self.id.or(start.id),
            solution: self.solution.or(start.solution),
            copied: start.copied.iter().map(onward).collect(),
        }
    }

    /// Returns what remains of each path after stepping into the value under the object key `key`.
    #[inline]
    pub fn after(&self, key: &str) -> Self {
        self.map(|path| path.after(key))
    }

    /// Returns what remains of each path after stepping into the item `place` of an array of
    /// `length` items.
    pub fn after_item(&self, place: usize, length: usize) -> Self {
        self.map(|path| path.after_item(place, length))
    }

    #[inline]
    fn map(&self, step: impl Fn(FieldPath<'a>) -> Option<FieldPath<'a>>) -> Self {
        let copied = self.copied.iter();
        let copied = copied.filter_map(|&(field, path)| Some((field, step(path)?)));
        Self {
            board: self.board.and_then(&step),
            id: self.id.and_then(&step),
            solution: self.solution.and_then(&step),
            copied: copied.collect(),
        }
    }
}

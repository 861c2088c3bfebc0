//! Two tracks, tested one segment after another.

use smallvec::SmallVec;

use super::{Segment, Shortlist, Track};
use crate::geometry::{Detail, Probe, VolumePath, Window, first_time, first_touch, last_time};
use crate::model::Parts;

pub(crate) const WHOLE_STEP: [f32; 2] = [0.0, 1.0];

#[derive(Clone, Copy)]
pub(crate) struct TrackPair<'t, 'a> {
    pub tracks: [&'t Track<'a>; 2],
    /// The gap within which they touch.
    pub margin: f32,
    /// Each side's parts that may touch, if the pair has been culled already.
    pub shortlists: Option<[&'t [u32]; 2]>,
    /// The first side's only parts that count, if not all do.
    pub strikes: Option<&'t [u32]>,
    /// Which of the second side's parts count, if not all do.
    pub keeps: Option<PartFilter<'t>>,
}

/// Is given the name of a part, or `None` for a plain shape.
pub(crate) type PartFilter<'a> = &'a dyn Fn(Option<&str>) -> bool;

/// Both sides of a pair during one segment, which has its own time from 0 to 1.
pub(crate) struct PairSegment<'s> {
    pub paths: [&'s VolumePath<'s>; 2],
    /// The segment's fractions of the step.
    pub span: [f32; 2],
    /// The part of it that is asked about, in its own time and as fractions of the step.
    pub window: Window,
    asked: [f32; 2],
}

impl PairSegment<'_> {
    /// The second side's parts that a sweep of the window meets first.
    pub fn parts_met_first(&self) -> Option<Parts> {
        let (time, Detail { parts: [_, mut parts], .. }) = first_touch(self.paths, self.window, false)?;
        parts.cut_after(time as f32);
        Some(parts)
    }

    /// The fraction of the step for one of the segment's own times.
    pub fn in_step(&self, time: f64) -> f32 {
        let ([start, end], [from, until]) = (self.span.map(f64::from), self.asked);
        match time {
            _ if time <= self.window.from => from,
            _ if time >= self.window.until => until,
            _ => ((start + (end - start) * time) as f32).clamp(from, until),
        }
    }
}

impl<'t, 'a> TrackPair<'t, 'a> {
    pub fn new(tracks: [&'t Track<'a>; 2], margin: f32) -> Self {
        Self { tracks, margin, shortlists: None, strikes: None, keeps: None }
    }

    pub fn reversed(self) -> Self {
        Self {
            tracks: [self.tracks[1], self.tracks[0]],
            shortlists: self.shortlists.map(|[a, b]| [b, a]),
            strikes: None,
            keeps: None,
            ..self
        }
    }

    pub fn is_still(&self) -> bool {
        self.tracks.iter().all(|track| track.is_still())
    }

    /// The first fraction in a span at which they touch.
    pub fn first_time(&self, span: [f32; 2]) -> Option<f32> {
        self.find(span, |it| Some(it.in_step(first_time(it.paths, it.window)?)))
    }

    /// The last.
    pub fn last_time(&self, span: [f32; 2]) -> Option<f32> {
        self.search(span, true, &mut |it| Some(it.in_step(last_time(it.paths, it.window)?)))
    }

    /// The first, with every part that meets in the span, and with the first contact if that is asked for.
    #[inline]
    pub fn first_touch(&self, span: [f32; 2], wants_contact: bool) -> Option<(f32, Detail)> {
        let (mut first, has_parts) = (None::<(f32, Detail)>, self.tracks.iter().any(|track| track.item_count() > 0));
        self.find(span, |segment| {
            let (time, mut detail) = first_touch(segment.paths, segment.window, wants_contact && first.is_none())?;
            if segment.span != WHOLE_STEP {
                detail.parts.iter_mut().for_each(|parts| parts.map_fractions(|time| segment.in_step(time.into())));
            }
            match &mut first {
                Some((_, earlier)) => earlier.include(&detail),
                None => first = Some((segment.in_step(time), detail)),
            }
            (!has_parts).then_some(())
        });
        first
    }

    /// Shows `test` each segment of a span in which they may touch, in order, until it gives something.
    #[inline]
    pub fn find<T>(&self, span: [f32; 2], mut test: impl FnMut(&PairSegment<'_>) -> Option<T>) -> Option<T> {
        self.search(span, false, &mut test)
    }

    /// Shows `look` the segment that holds a fraction, and its own time then, whether or not they touch. The second
    /// side has `only` these parts.
    pub fn at<T>(&self, fraction: f32, only: Option<&[u32]>, look: impl FnOnce(&PairSegment<'_>) -> T) -> T {
        let edges = Track::edges(&self.tracks);
        let first = edges[1..edges.len() - 1].partition_point(|&edge| edge < fraction);
        let (span, asked) = ([edges[first], edges[first + 1]], [fraction; 2]);
        self.within(span, only, |paths| look(&PairSegment { paths, span, window: self.window(span, asked), asked }))
    }

    /// Shows `look` both sides during a segment that is known.
    pub fn within<T>(&self, span: [f32; 2], only: Option<&[u32]>, look: impl FnOnce([&VolumePath<'_>; 2]) -> T) -> T {
        let (mut mine, mut theirs) = (Segment::new(self.tracks[0]), Segment::new(self.tracks[1]));
        look([
            &mine.cut(span).pose_bones(self.strikes).path(self.strikes),
            &theirs.cut(span).pose_bones(only).path(only),
        ])
    }

    #[inline(never)]
    fn search<T>(
        &self,
        [from, until]: [f32; 2],
        backwards: bool,
        test: &mut dyn FnMut(&PairSegment<'_>) -> Option<T>,
    ) -> Option<T> {
        let (mut mine, mut theirs) = (Segment::new(self.tracks[0]), Segment::new(self.tracks[1]));
        if self.is_still() {
            let at = if backwards { until } else { from };
            return self.test_segment([&mut mine, &mut theirs], [at; 2], [at; 2], false, test).ok()?;
        }
        let edges = Track::edges(&self.tracks);
        let inner = &edges[1..edges.len() - 1];
        // What begins a hair before a cut of frame data begins with it.
        let begins = (from + Track::sliver_of_frames(&self.tracks)).min(until);
        let first = inner.partition_point(|&edge| edge <= begins);
        let last = inner.partition_point(|&edge| edge < until).max(first);
        let may_cut = from < until && self.shortlists.is_none() && self.tracks.iter().any(|track| track.is_played());
        let mut test_span = |span: [f32; 2], may_cut: bool| {
            self.test_segment([&mut mine, &mut theirs], span, [from.max(span[0]), until.min(span[1])], may_cut, test)
        };
        (first..=last).find_map(|number| {
            let number = if backwards { first + last - number } else { number };
            let span = [edges[number], edges[number + 1]];
            test_span(span, may_cut).unwrap_or_else(|too_curved| {
                let mut pieces =
                    too_curved.pieces_of(span, backwards).filter(|piece| piece[0] < until && from < piece[1]);
                pieces.find_map(|piece| test_span(piece, false).ok()?)
            })
        })
    }

    #[inline]
    fn test_segment<T>(
        &self,
        [mine, theirs]: [&mut Segment<'_, '_>; 2],
        span: [f32; 2],
        asked: [f32; 2],
        may_cut: bool,
        test: &mut dyn FnMut(&PairSegment<'_>) -> Option<T>,
    ) -> Result<Option<T>, TooCurved> {
        mine.cut(span);
        theirs.cut(span);
        let [mut my_parts, mut their_parts] = [Shortlist::new(), Shortlist::new()];
        // The culls allow for no margin.
        let unculled = (self.margin > 0.0).then_some([self.strikes, None]);
        let only = match self.shortlists.map(|lists| lists.map(Some)).or(unculled) {
            Some(lists) => {
                mine.pose_bones(lists[0]);
                theirs.pose_bones(lists[1]);
                lists
            }
            None => {
                if self.strikes.is_none() && self.tracks[0].item_count() > self.tracks[1].item_count() {
                    cull((theirs, None, &mut their_parts), (mine, &mut my_parts), may_cut)?;
                } else {
                    cull((mine, self.strikes, &mut my_parts), (theirs, &mut their_parts), may_cut)?;
                }
                if my_parts.is_empty() {
                    return Ok(None);
                }
                if let Some((keeps, tree)) = self.keeps.zip(self.tracks[1].tree()) {
                    their_parts.retain(|part| keeps(tree.name(tree.items()[*part as usize].node)));
                }
                [Some(&my_parts[..]), Some(&their_parts[..])]
            }
        };
        let paths = [&mine.path(only[0]), &theirs.path(only[1])];
        Ok(test(&PairSegment { paths, span, window: self.window(span, asked), asked }))
    }

    #[inline]
    fn window(&self, [start, end]: [f32; 2], asked: [f32; 2]) -> Window {
        let own = |fraction: f32| match end > start {
            true => (f64::from(fraction) - f64::from(start)) / (f64::from(end) - f64::from(start)),
            false => 1.0,
        };
        Window { from: own(asked[0]), until: own(asked[1]), margin: self.margin.into() }
    }
}

/// A segment in which a blade curves so far from a straight way that the culls would let most parts through. It is
/// cheaper in so many pieces, since half the time has a quarter of the curve.
struct TooCurved(u8);

impl TooCurved {
    /// The metres that a piece may stray.
    const STRAY: f32 = 0.04;
    const MOST_PIECES: f32 = 4.0;

    fn check(stray: f32) -> Result<(), Self> {
        if stray > Self::STRAY {
            Err(Self((stray / Self::STRAY).sqrt().ceil().min(Self::MOST_PIECES) as u8))
        } else {
            Ok(())
        }
    }

    fn pieces_of(self, [start, end]: [f32; 2], backwards: bool) -> impl Iterator<Item = [f32; 2]> {
        let Self(count) = self;
        let edge = move |number: u8| {
            if number == count { end } else { start + (end - start) * f32::from(number) / f32::from(count) }
        };
        (0..count).map(move |it| if backwards { count - 1 - it } else { it }).map(move |it| [edge(it), edge(it + 1)])
    }
}

/// Lists each side's parts that may touch, and poses their bones.
#[inline]
fn cull(
    (smaller, only, its_parts): (&mut Segment<'_, '_>, Option<&[u32]>, &mut Shortlist),
    (target, target_parts): (&mut Segment<'_, '_>, &mut Shortlist),
    may_cut: bool,
) -> Result<(), TooCurved> {
    let (frame, mut probes, mut sources) = (target.frame(), SmallVec::<[Probe; 8]>::new(), Shortlist::new());
    smaller.pose_bones(only).probes(only, target.pose_for_cull(), &frame, |part, probe| {
        probes.push(probe);
        sources.push(part);
    });
    if may_cut {
        TooCurved::check(probes.iter().map(Probe::stray).fold(0.0, f32::max))?;
    }
    if !probes.is_empty() {
        target.cull(&frame, &probes, target_parts, |place| its_parts.push(sources[place]));
    }
    for parts in [&mut *its_parts, target_parts].into_iter().filter(|parts| parts.len() > 1) {
        parts.sort_unstable();
        parts.dedup();
    }
    Ok(())
}

//! A fighting game in plain integers: rectangles by frame, and counters for stun and hit stop.

use std::ops::Range;

/// Its pixels along X and along Y.
pub type Rectangle = [Range<i32>; 2];

#[derive(Clone, Debug)]
pub struct Picture {
    pub sprite: u32,
    pub frames: u32,
    pub hurt: Vec<Rectangle>,
    pub hit: Vec<Rectangle>,
}

/// A clip, and what it does as a move. Its numbers are frames.
#[derive(Clone, Debug, Default)]
pub struct Action {
    pub pictures: Vec<Picture>,
    pub stun: u32,
    pub hit_stop: u32,
    pub dodges: Range<u32>,
    pub blocks: Range<u32>,
}

impl Action {
    pub fn length(&self) -> u32 {
        self.pictures.iter().map(|picture| picture.frames).sum()
    }

    fn picture(&self, frame: u32) -> &Picture {
        let mut all = self.pictures.iter().flat_map(|picture| std::iter::repeat_n(picture, picture.frames as usize));
        all.nth((frame % self.length()) as usize).expect("it has frames")
    }
}

/// What a player does in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    pub walk: [i32; 2],
    pub faces_left: bool,
    /// The place of a move in his kit.
    pub press: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Kit {
    pub idle: Action,
    pub flinch: Option<Action>,
    pub moves: Vec<Action>,
}

pub struct Fighter<'a> {
    kit: &'a Kit,
    pub position: [i32; 2],
    idled: u32,
    /// With its frame.
    playing: Option<(&'a Action, u32)>,
    queued: Option<&'a Action>,
    /// Whether the present run of hit boxes has hit.
    has_hit: bool,
    stunned: u32,
    frozen: u32,
}

/// All that a player could see of one frame.
#[derive(Debug, Default, PartialEq)]
pub struct Seen {
    /// For each fighter that has landed a blow, whether it was blocked.
    pub blows: [Option<bool>; 2],
    pub sprites: [u32; 2],
    pub are_stunned: [bool; 2],
}

impl<'a> Fighter<'a> {
    pub fn new(kit: &'a Kit, position: [i32; 2]) -> Self {
        Self { kit, position, idled: 0, playing: None, queued: None, has_hit: false, stunned: 0, frozen: 0 }
    }

    fn picture(&self) -> &'a Picture {
        let (action, frame) = self.playing.unwrap_or((&self.kit.idle, self.idled));
        action.picture(frame)
    }

    fn is_in(&self, span: fn(&Action) -> &Range<u32>) -> bool {
        self.playing.is_some_and(|(action, frame)| span(action).contains(&frame))
    }

    fn in_world(&self, [x, y]: &Rectangle, faces_left: bool) -> Rectangle {
        let x = if faces_left { -x.end..-x.start } else { x.clone() };
        [(x, self.position[0]), (y.clone(), self.position[1])].map(|(span, by)| span.start + by..span.end + by)
    }
}

pub fn play_frame(fighters: &mut [Fighter<'_>; 2], inputs: [Input; 2], was_frozen: &mut [bool; 2]) -> Seen {
    for ((fighter, input), was_frozen) in fighters.iter_mut().zip(inputs).zip(*was_frozen) {
        fighter.queued = input.press.map(|place| &fighter.kit.moves[place]).or(fighter.queued);
        fighter.playing.take_if(|(action, frame)| *frame == action.length());
        if fighter.playing.is_none() && fighter.stunned == 0 && !was_frozen && fighter.queued.is_some() {
            (fighter.playing, fighter.has_hit) = (fighter.queued.take().map(|action| (action, 0)), false);
        }
        fighter.has_hit &= !fighter.picture().hit.is_empty();
    }
    let blows = [0, 1].map(|side| {
        let (me, other, [mine, theirs]) = (&fighters[side], &fighters[1 - side], [inputs[side], inputs[1 - side]]);
        let way = [0, 1].map(|axis| mine.walk[axis] - theirs.walk[axis]);
        let mut pairs =
            me.picture().hit.iter().flat_map(|hit| other.picture().hurt.iter().map(move |hurt| (hit, hurt)));
        let touches = pairs
            .any(|(hit, hurt)| meet(me.in_world(hit, mine.faces_left), way, other.in_world(hurt, theirs.faces_left)));
        let (action, _) = me.playing.filter(|_| touches && !me.has_hit && !other.is_in(|it| &it.dodges))?;
        Some((action, other.is_in(|it| &it.blocks)))
    });
    for (side, (action, is_blocked)) in blows.into_iter().enumerate().filter_map(|(side, blow)| Some((side, blow?))) {
        fighters[side].has_hit = true;
        fighters.iter_mut().for_each(|fighter| fighter.frozen = fighter.frozen.max(action.hit_stop));
        let victim = &mut fighters[1 - side];
        if !is_blocked {
            (victim.stunned, victim.playing) = (action.stun, victim.kit.flinch.as_ref().map(|flinch| (flinch, 0)));
        }
    }
    let sprites = fighters.each_ref().map(|fighter| fighter.picture().sprite);
    for ((fighter, input), was_frozen) in fighters.iter_mut().zip(inputs).zip(was_frozen) {
        fighter.position = [0, 1].map(|axis| fighter.position[axis] + input.walk[axis]);
        *was_frozen = fighter.frozen > 0;
        match &mut fighter.playing {
            _ if *was_frozen => fighter.frozen -= 1,
            Some((_, frame)) => *frame += 1,
            None => fighter.idled += 1,
        }
        fighter.stunned -= u32::from(!*was_frozen && fighter.stunned > 0);
    }
    let are_stunned = fighters.each_ref().map(|fighter| fighter.stunned > 0);
    Seen { blows: blows.map(|blow| blow.map(|(_, is_blocked)| is_blocked)), sprites, are_stunned }
}

/// Whether a rectangle shares any area with another as it goes this way. Times are counted in whole ticks, of which a
/// frame has so many that each speed divides them.
fn meet(mover: Rectangle, way: [i32; 2], other: Rectangle) -> bool {
    let ticks = way.iter().map(|speed| speed.abs().max(1)).product::<i32>();
    let (mut from, mut until) = (0, ticks);
    for ((mine, theirs), speed) in mover.iter().zip(&other).zip(way) {
        let [near, far] = [theirs.start - mine.end, theirs.end - mine.start];
        if speed != 0 {
            let [a, b] = [near, far].map(|distance| distance * (ticks / speed));
            (from, until) = (from.max(a.min(b)), until.min(a.max(b)));
        } else if near >= 0 || far <= 0 {
            return false;
        }
    }
    from < until
}

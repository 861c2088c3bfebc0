//! What can go wrong. A call that returns an error has changed nothing.

use glamx::Vec3;

use crate::handle::{ActorId, NodeId, VolumeId, Weapon};

/// Bad input to a call, which has changed nothing. The gameplay crate uses it too, so that a game needs only one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A size, a duration, a damage or another number that is out of range.
    #[error("{what} must be {expected}, but is {value}")]
    BadNumber {
        /// The number's name, such as "a sphere's radius".
        what: &'static str,
        /// What is allowed.
        expected: &'static str,
        /// What was given.
        value: f32,
    },
    /// A pose or a vector that holds an infinity or a NaN.
    #[error("{0} is not finite")]
    NotFinite(&'static str),
    /// A direction or a rotation of length zero.
    #[error("{0} has length zero")]
    ZeroLength(&'static str),
    /// A group beyond the 64th.
    #[error("there are 64 groups, bits 0 to 63, so there is no group at bit {0}")]
    NoSuchGroup(u32),
    /// The actor was removed, or never existed.
    #[error("stale handle: {0} is not in the world")]
    StaleActor(ActorId),
    /// The volume was removed, or never existed.
    #[error("stale handle: {0} is not in the world")]
    StaleVolume(VolumeId),
    /// A shape that cannot be used where it was given.
    #[error("unsupported shape: {0}")]
    UnsupportedShape(&'static str),
    /// A triangle that names a vertex which its mesh lacks.
    #[error("a triangle names vertex {index}, but the mesh has {vertices} vertices")]
    BadVertexIndex {
        /// The index that was given.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A mesh that is to be filled has a hole.
    #[error(
        "a filled mesh must be closed, but the edge from vertex {} at {} to vertex {} at {} is open",
        .vertices[0], .ends[0], .vertices[1], .ends[1]
    )]
    #[non_exhaustive]
    OpenMesh {
        /// The indices of the two ends of an edge of the hole.
        vertices: [u32; 2],
        /// Where they are.
        ends: [Vec3; 2],
    },
    /// A fault in one node of a volume tree.
    #[error("node {name:?}: {cause}")]
    InNode {
        /// The node's name.
        name: String,
        /// The fault.
        cause: Box<Error>,
    },
    /// A fault in one clip of frame data.
    #[error("clip {name:?}: {cause}")]
    InClip {
        /// The clip's name.
        name: String,
        /// The fault.
        cause: Box<Error>,
    },
    /// Two clips of one figure have the same name.
    #[error("another clip has the same name")]
    NameTaken,
    /// Frame data has no clip of a name.
    #[error("there is no clip called {name:?}, only {clips:?}")]
    NoSuchClip {
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        clips: Box<[String]>,
    },
    /// The tree has no such node.
    #[error("the volume tree has no {0}")]
    NoSuchNode(NodeId),
    /// A call for volume trees was given a plain shape.
    #[error("{0} is a plain shape, not a volume tree")]
    NotATree(VolumeId),
    /// A list of poses that does not match the nodes of its tree.
    #[error("the volume tree has {nodes} nodes, but {poses} poses were given")]
    WrongPoseCount {
        /// How many nodes there are.
        nodes: usize,
        /// How many poses were given.
        poses: usize,
    },
    /// A clip was played on a tree that it was not made for.
    #[error("the clip {clip:?} does not fit the volume tree: {cause}")]
    #[non_exhaustive]
    ClipDoesNotFit {
        /// The clip's name.
        clip: String,
        /// How the two differ.
        cause: String,
    },
    /// A clip was played on an actor that has no volume tree.
    #[error("{0} has no volume tree for the clip to pose")]
    NothingToPose(ActorId),
    /// A move strikes with a part that its actor does not have.
    #[error("{actor} has no part called {name:?}: a move can strike only with a node that has a shape")]
    NoSuchPart {
        /// The actor that was to play the move.
        actor: ActorId,
        /// The name that the move gives.
        name: String,
    },
    /// A saved fighter was playing a move that the game has not given back as it was.
    #[error("the saved fighter's move with the tag {tag} {cause}")]
    WrongMove {
        /// The move's tag.
        tag: u64,
        /// What is wrong.
        cause: &'static str,
    },
    /// A weapon could never hit, since no group is whitelisted with its own.
    #[error("{0} can hit nothing: call `world.report` with its groups and those of its victims")]
    NotReported(Weapon),
    /// The same for a projectile that this actor is to fire.
    #[error("a projectile of {0} could hit nothing: call `world.report` with its groups and those of its victims")]
    ProjectileNotReported(ActorId),
    /// Something is larger or deeper than the library allows.
    #[error("{what} is over the limit of {limit}")]
    OverLimit {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// An actor would own itself.
    #[error("{0} would be its own owner")]
    OwnsItself(ActorId),
    /// An actor would carry itself.
    #[error("{0} would be its own carrier")]
    CarriesItself(ActorId),
    /// An attached actor was told to move.
    #[error("{0} is attached and follows its carrier: detach it, or attach it at another offset")]
    Attached(ActorId),
    /// An actor was told to move, but its rapier body can only be moved by rapier.
    #[error("{0} cannot be moved directly: {1}")]
    CannotMove(ActorId, &'static str),
    /// A fixed actor was given a velocity.
    #[error("a fixed actor cannot have a velocity")]
    FixedVelocity,
    /// A rapier body or collider that cannot become an actor or a volume.
    #[error("cannot adopt from rapier: {0}")]
    CannotAdopt(&'static str),
    /// The world has run a step that combat has not seen.
    #[error("the world is at step {world} and combat at step {combat}: call Combat::update right after every step")]
    CombatBehind {
        /// The last step that combat has seen.
        combat: u64,
        /// The world's step.
        world: u64,
    },
    /// The world went back to a snapshot, and combat did not. The world may have taken other steps since.
    #[error("the world is at step {world} and combat at step {combat}: restore both from the same step")]
    CombatAhead {
        /// The last step that combat has seen.
        combat: u64,
        /// The world's step.
        world: u64,
    },
    /// A move, a projectile or a grab is under way, and the step was not the one that combat had prepared.
    #[error(
        "a move is playing, or a projectile or a grab is under way: use Combat::step, or call Combat::prepare before \
         every step, with that step's dt"
    )]
    MovesNotPrepared,
    /// A call that looks into the past needs the world to have recorded it.
    #[error("nothing has been recorded: call `record(Recorder::last(10.0))` on the world or the plugin, and then step")]
    NothingRecorded,
}

impl Error {
    pub(crate) const SOLID_TREE: Self = Self::UnsupportedShape("a volume tree cannot be solid");
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

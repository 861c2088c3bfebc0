// The including file has imported other preludes beside ours. This does not compile if any of their names is also ours.

macro_rules! names {
    ($($name:ident),*) => {
        [$((stringify!($name), std::any::type_name::<$name>())),*]
    };
}

#[test]
fn no_name_in_our_prelude_clashes() {
    groups! { ANY = 0 }
    let names = names![
        Attack,
        Groups,
        Hit,
        HitGizmos,
        HitGizmosPlugin,
        HitLag,
        HitMasks,
        HitModel,
        HitModelReady,
        HitOutcome,
        HitPhase,
        HitQuery,
        HitShape,
        HitSprite,
        HitSpriteFrame,
        HitTeam,
        HitTimeScale,
        HitWeapon,
        Hitbox,
        HitmaskPlugin,
        HitmaskSystems,
        Hurtable,
        InFlight,
        LostReason,
        MarkReached,
        Move,
        OwnedBy,
        Projectile,
        QueuedMove,
        Recorder,
        SweepStopped,
        Teleport,
        TouchFound,
        TouchLost,
        Verdict
    ];
    assert!(names.iter().all(|(_, path)| path.contains("hitmask")), "{names:?}");

    // The list must name all that the prelude has.
    let prelude = include_str!("../../src/lib.rs").split_once("pub mod prelude").unwrap().1;
    for word in prelude.split(|it: char| !it.is_alphanumeric()).filter(|it| it.starts_with(char::is_uppercase)) {
        assert!(word == "HitCommands" || names.iter().any(|&(name, _)| name == word), "{word} is not listed");
    }
    // A trait has no name at run time.
    fn _takes(_: impl HitCommands) {}
    assert_eq!(ANY.bits(), 1);
}

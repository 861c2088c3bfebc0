//! The page's source, built into the tool so that it needs no other file, and no bundler.

pub const TEMPLATE: &str = include_str!("../../page/index.html");
pub const STYLE: &str = include_str!("../../page/style.css");

macro_rules! modules {
    ($($path:literal,)*) => { &[$((concat!("#page/", $path), include_str!(concat!("../../page/src/", $path))),)*] };
}

/// Each module in `page/src`: the name by which the others import it, and its text.
pub const MODULES: &[(&str, &str)] = modules![
    "app.js",
    "canvas.js",
    "collections.js",
    "commands.js",
    "compare/difference.js",
    "compare/events.js",
    "compare/forms.js",
    "compare/states.js",
    "dom.js",
    "main.js",
    "math/bounds.js",
    "math/pose.js",
    "math/vector.js",
    "panels/actor.js",
    "panels/browser.js",
    "panels/chapter.js",
    "panels/controls.js",
    "panels/details.js",
    "panels/legend.js",
    "panels/list.js",
    "panels/summary.js",
    "panels/swing.js",
    "recording/cast.js",
    "recording/keys.js",
    "recording/masks.js",
    "recording/moment.js",
    "recording/pieces.js",
    "recording/read.js",
    "recording/recording.js",
    "recording/swings.js",
    "store.js",
    "styles.js",
    "text.js",
    "timeline/axis.js",
    "timeline/lanes.js",
    "timeline/paint.js",
    "timeline/timeline.js",
    "view/angle.js",
    "view/annotator.js",
    "view/camera.js",
    "view/flat.js",
    "view/framing.js",
    "view/gpu.js",
    "view/meshes.js",
    "view/overlay.js",
    "view/picking.js",
    "view/scene.js",
    "view/shaded.js",
    "view/shaders.js",
    "view/subject.js",
    "view/sweep.js",
    "view/view.js",
];

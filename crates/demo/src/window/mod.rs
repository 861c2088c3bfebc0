//! The game in a window: keys in, pictures out.

mod actors;
mod canvas;
mod effects;
mod hud;
mod overlay;
mod scenery;

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hitmask::Vec3;
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};
use macroquad::miniquad::conf::{Conf, LinuxBackend};
use macroquad::time::{get_frame_time, get_time};
use macroquad::window::next_frame;

use crate::game::{Deed, Game, Input, Result, TICK};
use canvas::Canvas;
use effects::Effects;

/// The game slows down rather than catch up on a longer frame than this.
const LONGEST_FRAME: f32 = 0.2;

const NOTICE_SECONDS: f64 = 6.0;

pub enum Session {
    Played,
    /// Why no window could be opened.
    NoWindow(String),
}

impl Session {
    fn refused(cause: &str) -> Self {
        Self::NoWindow(format!("no window would open on the display ({cause})"))
    }
}

pub fn play(game: Game) -> Result<Session> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let mut conf = Conf { window_title: "hitmask".into(), window_width: 1280, window_height: 720, ..Conf::default() };
    conf.sample_count = 4;
    if cfg!(target_os = "linux") && !is_set("DISPLAY") {
        if !is_set("WAYLAND_DISPLAY") {
            return Ok(Session::NoWindow("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set".into()));
        }
        #[cfg(target_os = "linux")]
        if let Err(cause) = reach_wayland() {
            return Ok(Session::refused(&cause));
        }
        conf.platform.linux_backend = LinuxBackend::WaylandOnly;
    }

    // A panic is miniquad's only way to say that a display is dead or has no OpenGL. Later panics are real.
    let opened = Arc::new(AtomicBool::new(false));
    let (usual_hook, hook_opened, window_opened) = (panic::take_hook(), Arc::clone(&opened), Arc::clone(&opened));
    panic::set_hook(Box::new(move |info| {
        if hook_opened.load(Ordering::Relaxed) {
            usual_hook(info);
        }
    }));
    let outcome = Rc::new(RefCell::new(Ok(())));
    let window_outcome = Rc::clone(&outcome);
    let session = async move {
        window_opened.store(true, Ordering::Relaxed);
        let result = run(game).await;
        *window_outcome.borrow_mut() = result;
    };
    let ended = panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, session)));
    match (ended, opened.swap(true, Ordering::Relaxed)) {
        (Ok(()), _) => outcome.replace(Ok(())).map(|()| Session::Played),
        (Err(payload), true) => panic::resume_unwind(payload),
        (Err(payload), false) => {
            let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            Ok(Session::refused(cause.unwrap_or("no cause given")))
        }
    }
}

/// Tries the compositor's socket. If miniquad finds it dead, it writes to standard error and gives no cause.
#[cfg(target_os = "linux")]
fn reach_wayland() -> std::result::Result<(), String> {
    // A compositor that started us may have handed over a connection, which libwayland then uses.
    if std::env::var_os("WAYLAND_SOCKET").is_some() {
        return Ok(());
    }
    // An absolute `WAYLAND_DISPLAY` replaces the folder.
    let socket: std::path::PathBuf =
        ["XDG_RUNTIME_DIR", "WAYLAND_DISPLAY"].iter().filter_map(std::env::var_os).collect();
    std::os::unix::net::UnixStream::connect(&socket).map(drop).map_err(|error| format!("{socket:?}: {error}"))
}

async fn run(mut game: Game) -> Result {
    let (mut canvas, mut effects, mut keys) = (Canvas::default(), Effects::new(&game), Keys::default());
    let (mut owed, mut shows_volumes) = (TICK, false);
    // What the last save had to say, and until when that is shown.
    let mut notice = (String::new(), 0.0);
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::R) {
            game = Game::new(Rc::clone(&game.figure))?;
            (effects, owed) = (Effects::new(&game), TICK);
        }
        shows_volumes ^= is_key_pressed(KeyCode::Tab) || is_key_pressed(KeyCode::V);
        if is_key_pressed(KeyCode::P) {
            notice = (save_recording(&game), get_time() + NOTICE_SECONDS);
        }
        keys.read();
        owed += get_frame_time().min(LONGEST_FRAME);
        while owed >= TICK {
            owed -= TICK;
            let reports = game.tick(keys.take())?;
            effects.tick(&game, &reports);
        }

        canvas.begin(effects.focus());
        scenery::draw(&mut canvas, &game);
        actors::draw(&mut canvas, &game);
        effects.draw(&mut canvas);
        canvas.present();
        if shows_volumes {
            overlay::draw_volumes(&canvas, &game);
        }
        hud::draw(&canvas, &game, &effects);
        overlay::draw_masks(&game, &effects, shows_volumes);
        if get_time() < notice.1 {
            hud::notice(&notice.0);
        }
        next_frame().await;
    }
    Ok(())
}

/// Saves it in the current folder, and says how that went. A failure does not end the game.
fn save_recording(game: &Game) -> String {
    match game.save_recording(Path::new("")) {
        Ok(path) => format!("Saved. To look at it: hitmask view {} -o demo.html", path.display()),
        Err(cause) => format!("Not saved: {cause}"),
    }
}

/// The keyboard. A tap is kept until the next tick, so that none is lost between two.
#[derive(Default)]
struct Keys(Input);

const DEEDS: [(Deed, [KeyCode; 2]); 5] = [
    (Deed::Slash, [KeyCode::Space, KeyCode::J]),
    (Deed::Kick, [KeyCode::C, KeyCode::L]),
    (Deed::Shoot, [KeyCode::F, KeyCode::K]),
    (Deed::Roll, [KeyCode::X, KeyCode::U]),
    (Deed::Guard, [KeyCode::Q, KeyCode::I]),
];

impl Keys {
    fn read(&mut self) {
        let tapped = |keys: [KeyCode; 2]| keys.into_iter().any(is_key_pressed);
        let down = |keys: [KeyCode; 2]| keys.into_iter().any(is_key_down) || tapped(keys);
        let axis = |less, more| f32::from(down(more)) - f32::from(down(less));
        let x = axis([KeyCode::A, KeyCode::Left], [KeyCode::D, KeyCode::Right]);
        let z = axis([KeyCode::W, KeyCode::Up], [KeyCode::S, KeyCode::Down]);
        let deed = DEEDS.into_iter().find(|&(_, keys)| tapped(keys)).map(|(deed, _)| deed).or(self.0.deed);
        self.0 = Input { walk: Vec3::new(x, 0.0, z), deed, pull: self.0.pull || down([KeyCode::E, KeyCode::Enter]) };
    }

    fn take(&mut self) -> Input {
        let walk = self.0.walk;
        std::mem::replace(&mut self.0, Input { walk, ..Input::default() })
    }
}

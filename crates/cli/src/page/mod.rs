//! The viewer: one HTML file that holds its style, its modules and its recordings. Its source is in `page`.

mod source;

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use hitmask::Recorder;
use hitmask::record::Recording;
use serde::Serialize;

/// The memory in which a scene or a model's clips are recorded. A browser could not open much more.
const RECORDER_BYTES: usize = 256_000_000;

/// What a page shows. `page/src/embedded.d.ts` has the same types.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    recordings: Vec<NamedRecording>,
    /// Empty unless it shows a model's clips.
    pub chapters: Vec<Chapter>,
    /// The place of the chapter that it opens on.
    pub first_chapter: usize,
    /// Shown above the view.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
struct NamedRecording {
    name: String,
    /// In base64.
    file: String,
}

/// The steps in which one clip plays. Each step is one frame.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Chapter {
    pub name: String,
    #[serde(flatten)]
    pub span: Span,
    pub seconds: f32,
    pub loops: bool,
    pub frames_per_second: u32,
    pub windows: Vec<Span>,
    pub frames: Option<Phases>,
    pub pictures: Vec<Picture>,
}

/// In steps from the start of the recording.
#[derive(Serialize)]
pub struct Span {
    pub from: f64,
    pub until: f64,
}

/// As in [`hitmask::MoveFrames`].
#[derive(Serialize)]
pub struct Phases {
    pub startup: u32,
    pub active: u32,
    pub recovery: u32,
}

/// One of a sprite's frames, numbered from 1 as in Aseprite.
#[derive(Serialize)]
pub struct Picture {
    #[serde(flatten)]
    pub span: Span,
    pub number: u32,
}

/// A recorder that keeps as many steps as a page can take.
pub fn recorder() -> Recorder {
    Recorder::last(f32::INFINITY).within(RECORDER_BYTES)
}

impl Page {
    /// A page is passed on to others, so it has the file's name and not its folder.
    pub fn add(&mut self, source: &Path, recording: &Recording) {
        let name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.recordings.push(NamedRecording { name, file: BASE64_STANDARD.encode(recording.as_bytes()) });
    }

    pub fn html(&self) -> serde_json::Result<String> {
        let imports: BTreeMap<_, _> =
            source::MODULES.iter().map(|&(name, text)| (name, data_url("text/javascript", text))).collect();
        // With no `<`, no name can end the script element that it is in. The names go in last, and are not searched.
        let embedded = serde_json::to_string(self)?.replace('<', "\\u003c");
        Ok(source::TEMPLATE
            .replace("{{style}}", &data_url("text/css", source::STYLE))
            .replace("{{modules}}", &serde_json::json!({ "imports": imports }).to_string())
            .replace("{{embedded}}", &embedded))
    }
}

fn data_url(media_type: &str, text: &str) -> String {
    format!("data:{media_type};charset=utf-8;base64,{}", BASE64_STANDARD.encode(text))
}

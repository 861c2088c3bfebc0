//! What hitmask aims at, and whether a run shows it.

use serde::{Deserialize, Serialize};

use crate::run::Record;
use crate::scene::RECORDED_SECONDS;

#[derive(Clone, Copy)]
pub enum Rival {
    Engine(&'static str),
    /// The fastest in the run that is not hitmask.
    BestPeer,
}

#[derive(Clone, Copy)]
pub enum Target {
    Faster {
        engine: &'static str,
        rival: Rival,
        times: f64,
    },
    /// At most this much slower than another.
    Within {
        engine: &'static str,
        of: &'static str,
        percent: f64,
    },
    /// Inline, a frame takes at most so many times a peer's time.
    Takes {
        peer: &'static str,
        times: f64,
    },
    /// Inline, it loads in at most so many times a peer's time.
    Loads {
        peer: &'static str,
        times: f64,
    },
    /// Inline, it holds at most so many times a peer's heap.
    Holds {
        peer: &'static str,
        times: f64,
    },
    /// Inline, it holds at most so much more heap than a peer.
    HoldsMore {
        peer: &'static str,
        megabytes: f64,
    },
    /// Inline, each second that it has recorded takes at most so much more heap than a peer has.
    Records {
        peer: &'static str,
        megabytes: f64,
    },
    /// Inline, the 99th-percentile frame is within twice the median.
    EvenFrames,
    NoAllocation,
    BytesPerActor(f64),
}

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub target: String,
    /// `None` where the run lacks the engine to compare with.
    pub measured: Option<f64>,
    pub unit: String,
    pub met: Option<bool>,
}

impl Verdict {
    fn new(target: String, measured: Option<f64>, unit: &str, is_met: impl Fn(f64) -> bool) -> Self {
        Self { target, measured, unit: unit.into(), met: measured.map(is_met) }
    }
}

impl Target {
    /// The verdict on one engine of a run, if the target is for that engine.
    pub fn judge(self, record: &Record, all: &[Record]) -> Option<Verdict> {
        let named = |name: &str| all.iter().find(|other| other.entry.name == name);
        let name = record.entry.name;
        Some(match self {
            Self::Faster { engine, rival, times } if engine == name => {
                let (rival, words) = match rival {
                    Rival::Engine(rival) => (named(rival), rival.to_owned()),
                    Rival::BestPeer => {
                        let peers = all.iter().filter(|other| other.digest().is_none());
                        let best = peers.min_by(|a, b| a.ratio_to(record).total_cmp(&b.ratio_to(record)));
                        (best, format!("the best peer ({})", best.map_or("none ran", |best| best.entry.name)))
                    }
                };
                let ratio = rival.map(|rival| rival.ratio_to(record));
                Verdict::new(format!("{times}× as fast as {words}"), ratio, "×", |ratio| ratio >= times)
            }
            Self::Within { engine, of, percent } if engine == name => {
                let excess = named(of).map(|other| (record.ratio_to(other) - 1.0) * 100.0);
                Verdict::new(format!("at most {percent}% slower than {of}"), excess, "%", |excess| excess <= percent)
            }
            Self::Takes { peer, times } if name == "hitmask-inline" => {
                let ratio = named(peer).map(|peer| record.ratio_to(peer));
                Verdict::new(format!("at most {times}× the time of {peer}"), ratio, "×", |ratio| ratio <= times)
            }
            Self::Loads { peer, times } if name == "hitmask-inline" => {
                let ratio = named(peer).map(|peer| record.load_ms / peer.load_ms);
                Verdict::new(format!("at most {times}× the load time of {peer}"), ratio, "×", |ratio| ratio <= times)
            }
            Self::Holds { peer, times } if name == "hitmask-inline" => {
                let ratio = named(peer).map(|peer| record.bytes as f64 / peer.bytes as f64);
                Verdict::new(format!("at most {times}× the heap of {peer}"), ratio, "×", |ratio| ratio <= times)
            }
            Self::HoldsMore { peer, megabytes } if name == "hitmask-inline" => {
                let more = named(peer).map(|peer| (record.bytes - peer.bytes) as f64 / 1e6);
                Verdict::new(format!("at most {megabytes} MB more heap than {peer}"), more, " MB", |more| {
                    more <= megabytes
                })
            }
            Self::Records { peer, megabytes } if name == "hitmask-inline" => {
                let more = named(peer).map(|peer| (record.bytes - peer.bytes) as f64 / 1e6);
                let rate = more.map(|more| more / f64::from(RECORDED_SECONDS));
                Verdict::new(format!("at most {megabytes} MB for a second"), rate, " MB", |rate| rate <= megabytes)
            }
            Self::EvenFrames if name == "hitmask-inline" => {
                let ratio = record.p99_ms().map(|p99| p99 / record.median_ms());
                Verdict::new("99th percentile within 2× the median".into(), ratio, "×", |ratio| ratio <= 2.0)
            }
            Self::NoAllocation if record.digest().is_some() => {
                let count = Some(record.allocations_per_step());
                Verdict::new("no allocation in a settled step".into(), count, "", |count| count == 0.0)
            }
            Self::BytesPerActor(most) => {
                let target = format!("at most {most} bytes for a one-volume trigger actor");
                Verdict::new(target, Some(record.bytes_per_actor()), " B", |bytes| bytes <= most)
            }
            _ => return None,
        })
    }
}

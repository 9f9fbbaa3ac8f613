//! What `/metrics` reports.

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use tilefold_protocol::Code;

pub struct Metrics {
    pub(crate) games: Gauge,
    pub(crate) watchers: Gauge,
    pub(crate) moves: Counter,
    pub(crate) loads: Counter,
    pub indexes: Counter,
    pub(crate) sync_seconds: Histogram,
    refusals: Family<[(&'static str, String); 1], Counter>,
}

impl Default for Metrics {
    fn default() -> Metrics {
        Metrics {
            games: Gauge::default(),
            watchers: Gauge::default(),
            moves: Counter::default(),
            loads: Counter::default(),
            indexes: Counter::default(),
            sync_seconds: Histogram::new(exponential_buckets(0.000_25, 2.0, 16)),
            refusals: Family::default(),
        }
    }
}

impl Metrics {
    pub fn refused(&self, code: Code) {
        let code = serde_json::json!(code).as_str().unwrap_or_default().to_owned();
        self.refusals.get_or_create(&[("code", code)]).inc();
    }

    /// In the text form that Prometheus reads.
    pub fn text(&self) -> String {
        let mut all = Registry::with_prefix("tilefold");
        all.register("games", "Games in memory", self.games.clone());
        all.register("watchers", "Watchers connected to this server", self.watchers.clone());
        all.register("moves", "Moves and undos played", self.moves.clone());
        all.register("loads", "Logs read from the store", self.loads.clone());
        all.register("indexes", "Libraries read whole from the store", self.indexes.clone());
        all.register("sync_seconds", "Time for a commit to reach disk", self.sync_seconds.clone());
        all.register("refusals", "Requests and messages refused", self.refusals.clone());
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &all).expect("a String takes writes");
        text
    }
}

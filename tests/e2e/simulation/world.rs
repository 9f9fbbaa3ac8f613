//! What every simulation shares: simulated time, and services whose dealing follows from a seed.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::Relaxed},
};

use parking_lot::Mutex;
use rayon::prelude::*;
use tilefold_protocol::{Id, Key, Owner};
use tilefold_rules::Seed;
use tilefold_service::{Config, Player, Service};
use tokio::time::Instant;

use super::disk::{Disk, Handle};
use crate::support::{self, Dice, ME, OTHER};

pub fn owner() -> Owner {
    ME.parse::<Key>().unwrap().owner()
}

pub fn me() -> Player {
    Player::alone(owner())
}

pub fn key(number: usize) -> Key {
    format!("{OTHER}-{number}").parse().unwrap()
}

pub fn other(number: usize) -> Player {
    Player::alone(key(number).owner())
}

/// Its clock runs with simulated time, from noon on 1 March 2026. Ids decide the order of some work,
/// so they follow from the seed too.
pub fn config(seed: u64) -> Config {
    let (started, dice) = (Instant::now(), Arc::new(Mutex::new(Dice::new(seed))));
    let draw = move || dice.lock().below(u64::MAX);
    let draw_id = draw.clone();
    Config {
        clock: Arc::new(move || {
            let ms = 1_772_366_400_000 + started.elapsed().as_millis() as i64;
            jiff::Timestamp::from_millisecond(ms).unwrap()
        }),
        seeds: Arc::new(move || Seed(draw())),
        ids: Arc::new(move || Id::of(&draw_id().to_le_bytes())),
        quota_bytes: None,
        ..Config::default()
    }
}

/// [`config`], and a function that sets its clock so many milliseconds from the true time.
pub fn config_with_jumps(seed: u64) -> (Config, impl Fn(i64)) {
    let (config, error) = (config(seed), Arc::new(AtomicI64::new(0)));
    let (true_clock, read_error) = (config.clock.clone(), error.clone());
    let clock = move || true_clock() + jiff::SignedDuration::from_millis(read_error.load(Relaxed));
    (Config { clock: Arc::new(clock), ..config }, move |ms| error.store(ms, Relaxed))
}

pub fn start(disk: &Arc<Mutex<Disk>>, config: &Config) -> Arc<Service> {
    Service::start(Handle::new(disk), config.clone())
}

/// Services that share a disk which never fails by itself.
pub fn services<const N: usize>() -> (Arc<Mutex<Disk>>, [Arc<Service>; N]) {
    let (disk, config) = (Disk::new(1, 0), config(1));
    let services = [(); N].map(|()| start(&disk, &config));
    (disk, services)
}

pub fn simulated<T>(run: impl Future<Output = T>) -> T {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_time().start_paused(true).build().unwrap().block_on(run)
}

/// The results for `usual` seeds. `TILEFOLD_SEEDS=100000` is a long run, and `TILEFOLD_SEED=N`
/// starts from seed N.
pub fn for_each_seed<T: Send, F: Future<Output = T>>(
    usual: u64,
    run: impl Fn(u64) -> F + Sync + std::panic::RefUnwindSafe,
) -> Vec<T> {
    let (first, seeds) =
        (support::setting("TILEFOLD_SEED", 0), support::setting("TILEFOLD_SEEDS", usual));
    let one = |seed| {
        std::panic::catch_unwind(|| simulated(run(seed))).unwrap_or_else(|_| {
            panic!("seed {seed} failed: rerun it with TILEFOLD_SEED={seed} TILEFOLD_SEEDS=1")
        })
    };
    (first..first + seeds).into_par_iter().map(one).collect()
}

//! Measures Tilefold beside its peers, and prints Markdown tables. `scripts/bench` runs it.
//! This process is the load; every server is a process of its own, on loopback.

mod backups;
mod broadcast;
mod bystanders;
mod coach;
mod cpu;
mod files;
mod fold;
mod hint_times;
mod leaderboard;
mod library;
mod load;
mod long;
mod process;
mod races;
mod scale;
mod storage;

use std::fmt::Display;

use anyhow::{Result, bail};

#[tokio::main]
async fn main() -> Result<()> {
    rlimit::increase_nofile_limit(u64::MAX)?;
    let section = std::env::args().nth(1).unwrap_or_default();
    println!("\n## {section}");
    match &*section {
        "fold" => fold::run(),
        "files" => files::run(),
        "broadcast" => broadcast::beside_peers().await,
        "crowd" => broadcast::crowd().await,
        "races" => races::run().await,
        "saves" => storage::saves().await,
        "disk" => storage::disk().await,
        "backups" => backups::run().await,
        "scale" => scale::run().await,
        "library" => library::run().await,
        "leaderboard" => leaderboard::run().await,
        "cluster" => storage::cluster().await,
        "long" => long::run().await,
        "coach" => coach::strength(),
        "hints" => coach::hints(),
        "hint-times" => hint_times::run().await,
        _ => bail!("there is no section {section:?}: scripts/bench lists them"),
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Starts a table. Columns are divided by ` | `, here and in [`row`].
fn table(columns: &str) {
    println!("\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}

fn row(cells: impl Display) {
    println!("| {cells} |");
}

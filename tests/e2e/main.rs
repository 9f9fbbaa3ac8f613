//! End-to-end tests: real processes, stores and sockets. They run the `tilefold` program that
//! `cargo build` made. The browser's and the desktop window's tests are in `tests/browser`.

#![cfg(target_os = "linux")]

mod analysis;
mod architecture;
mod at_once;
mod backups;
mod bounds;
mod broadcast;
mod channels;
mod cli;
mod clips;
mod clock;
mod closing;
mod cluster;
mod copies;
mod devices;
mod durability;
mod exports;
mod fairness;
mod full_disk;
mod guards;
mod hosting;
mod http;
mod importing;
mod leaderboards;
mod library;
mod limits;
mod links;
mod lobby;
mod manual;
mod modules;
mod notes;
mod pictures;
mod postgres;
mod privacy;
mod progress;
mod protocol;
mod quota;
mod races;
mod rank;
mod record_damage;
mod recovery;
mod restore;
mod sharing;
mod simulation;
mod stores;
mod study;
mod support;
mod transcripts;

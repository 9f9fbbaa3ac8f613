//! Outages, and a system clock that is set, change no race's result.

use std::{sync::Arc, time::Duration};

use tilefold_protocol::{Goal, Id, NewEntry, NewRace, Page, RaceInfo, RaceState};
use tilefold_service::Service;
use tokio::time::{advance, sleep};

use super::{
    disk::Disk,
    race_cases::{play, read},
    world::*,
};

const HOUR_MS: i64 = 3_600_000;

const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// A live race of two, five seconds after its start.
async fn under_way(service: &Arc<Service>, goal: Goal) -> Id {
    let new = NewRace { live: true, goal: Some(goal), ..NewRace::default() };
    let race = service.races.create(&me(), new).await.unwrap().id;
    for number in 0..2 {
        service.races.enter(race, &other(number), NewEntry::default()).await.unwrap();
    }
    service.races.start(race, &me()).await.unwrap();
    sleep(seconds(8)).await;
    race
}

fn ms_left(race: &RaceInfo) -> i64 {
    race.ends_at.unwrap() - race.now
}

async fn shows_seed(service: &Service, race: Id) -> bool {
    let rows = read(service, race, 0).await.standings;
    let game = rows.iter().find(|row| row.mine).unwrap().game.unwrap();
    service.games.get(game, Some(&other(0)), None).await.unwrap().seed.is_some()
}

#[test]
fn a_timed_race_gets_back_the_time_of_a_crash_a_freeze_and_a_disk_that_hangs() {
    for outage in ["crash", "freeze", "disk"] {
        simulated(async {
            let (disk, config) = (Disk::new(1, 0), config(1));
            let mut service = start(&disk, &config);
            let race = under_way(&service, Goal::Seconds(60)).await;
            let before = ms_left(&read(&service, race, 0).await);
            match outage {
                "freeze" => advance(seconds(600)).await,
                "crash" => {
                    service.live.stop().await;
                    sleep(seconds(600)).await;
                    service = start(&disk, &config);
                }
                _ => {
                    disk.lock().lag = Some(seconds(600));
                    sleep(seconds(600)).await;
                }
            }
            let after = read(&service, race, 0).await;
            let lost = before - ms_left(&after);
            assert!(
                after.state == RaceState::Running && (0..2000).contains(&lost),
                "{outage}: {lost}"
            );
            sleep(seconds(50)).await;
            assert!(play(&service, race, 0).await > 0, "{outage}");
            sleep(seconds(6)).await;
            assert_eq!(read(&service, race, 0).await.state, RaceState::Finished, "{outage}");
        });
    }
}

#[test]
fn no_time_is_given_back_while_another_server_runs_the_race() {
    simulated(async {
        let (disk, config) = (Disk::new(1, 0), config(1));
        let [a, b] = [(); 2].map(|()| start(&disk, &config));
        let race = under_way(&a, Goal::Seconds(60)).await;
        let before = ms_left(&read(&b, race, 0).await);
        a.live.stop().await;
        sleep(seconds(30)).await;
        let lost = before - ms_left(&read(&start(&disk, &config), race, 0).await);
        assert!((29_900..30_500).contains(&lost), "{lost}");
    });
}

#[test]
fn the_quicker_entrant_wins_however_the_clock_is_set_meanwhile() {
    for jump in [-60_000, HOUR_MS] {
        simulated(async {
            let (config, set_clock) = config_with_jumps(1);
            let service = start(&Disk::new(1, 0), &config);
            let race = under_way(&service, Goal::Tile(8)).await;
            for number in 0..2 {
                while play(&service, race, number).await > 0 {}
                set_clock(jump);
                sleep(seconds(10)).await;
            }
            let rows = read(&service, race, 0).await.standings;
            assert!(rows[0].mine && rows[1].reached, "{rows:?}");
            assert!((10_000..11_000).contains(&(rows[1].time - rows[0].time)), "{rows:?}");
        });
    }
}

#[test]
fn a_race_that_has_finished_stays_finished_when_the_clock_is_set_back() {
    for kind in ["live", "open", "daily"] {
        simulated(async {
            let (disk, (config, set_clock)) = (Disk::new(1, 0), config_with_jumps(1));
            let service = start(&disk, &config);
            let race = match kind {
                "live" => under_way(&service, Goal::Seconds(10)).await,
                "open" => service.races.create(&me(), NewRace::default()).await.unwrap().id,
                _ => service.races.daily(None, None, Page::FIRST).await.unwrap().race.id,
            };
            assert!(play(&service, race, 0).await > 0);
            set_clock(200 * HOUR_MS);
            sleep(seconds(6)).await;
            assert!(shows_seed(&service, race).await, "{kind}");
            set_clock(-HOUR_MS);
            assert_eq!(play(&service, race, 0).await, 0, "{kind}");
            service.live.stop().await;
            let service = start(&disk, &config);
            assert_eq!(read(&service, race, 0).await.state, RaceState::Finished, "{kind}");
            assert_eq!(play(&service, race, 0).await, 0, "{kind}");
        });
    }
}

#[test]
fn a_daily_withholds_its_seed_when_the_clock_is_set_back_to_the_day_before() {
    simulated(async {
        let (disk, (config, set_clock)) = (Disk::new(1, 0), config_with_jumps(1));
        let service = start(&disk, &config);
        let race = service.races.daily(None, None, Page::FIRST).await.unwrap().race.id;
        play(&service, race, 0).await;
        service.live.stop().await;
        set_clock(-24 * HOUR_MS);
        assert!(!shows_seed(&start(&disk, &config), race).await);
    });
}

#[test]
fn a_server_whose_clock_is_ahead_starts_a_live_race_with_the_others() {
    simulated(async {
        let (disk, (ahead, set_clock)) = (Disk::new(1, 0), config_with_jumps(2));
        let (a, b) = (start(&disk, &config(1)), start(&disk, &ahead));
        set_clock(HOUR_MS);
        let new = NewRace { live: true, goal: Some(Goal::Seconds(60)), ..NewRace::default() };
        let race = a.races.create(&me(), new).await.unwrap().id;
        b.races.enter(race, &other(0), NewEntry::default()).await.unwrap();
        a.races.start(race, &me()).await.unwrap();
        sleep(seconds(8)).await;
        for service in [a, b] {
            assert!((54_000..56_000).contains(&ms_left(&read(&service, race, 0).await)));
        }
    });
}

//! The rules of races that take minutes or days, in simulated time.

use std::{sync::Arc, time::Duration};

use tilefold_protocol::{
    Action, ClientMessage, Goal, Id, Join, NewEntry, NewRace, Page, RaceInfo, RaceState, Reason,
};
use tilefold_rules::Dir;
use tilefold_service::Service;
use tokio::time::{advance, sleep};

use super::world::*;
use crate::support;

const DAY: Duration = Duration::from_secs(86_400);

/// Enters if need be, presses each arrow once, and returns how many moves that made.
pub async fn play(service: &Arc<Service>, race: Id, number: usize) -> usize {
    let (game, _) = service.races.enter(race, &other(number), NewEntry::default()).await.unwrap();
    let join = Join { key: Some(key(number)), client: "a".parse().ok(), ..Join::default() };
    let session = service.join(game.id, join).await.unwrap();
    let stored = service.live.store.load(game.id).await.unwrap().unwrap().decode().unwrap();
    let command = |(dir, n)| ClientMessage::command(n, Action::Move(dir, Some(1)));
    session.receive(&Vec::from_iter(Dir::ALL.into_iter().zip(stored.head.n + 1..).map(command)));
    session.saved().await;
    service.games.get(game.id, None, None).await.unwrap().position.ply - game.position.ply
}

pub async fn read(service: &Service, race: Id, number: usize) -> RaceInfo {
    service.races.get(race, Some(&other(number)), Page::FIRST).await.unwrap()
}

#[test]
fn someone_who_has_left_holds_up_a_live_race_for_three_minutes() {
    simulated(async {
        let (_, [service]) = services();
        let race = service
            .races
            .create(&me(), NewRace { live: true, ..NewRace::default() })
            .await
            .unwrap()
            .id;
        assert_eq!((play(&service, race, 0).await, play(&service, race, 1).await), (0, 0));
        service.races.start(race, &me()).await.unwrap();
        assert_eq!(play(&service, race, 0).await, 0);
        sleep(Duration::from_secs(170)).await;
        assert!(play(&service, race, 0).await > 0);
        sleep(Duration::from_secs(20)).await;
        assert_eq!(play(&service, race, 1).await, 0);
        let running = read(&service, race, 0).await;
        assert_eq!(running.state, RaceState::Running);
        assert!(running.standings.iter().all(|row| row.idle != row.mine));
        assert_eq!(service.races.resign(race, &other(0)).await.unwrap().state, RaceState::Finished);
    });
}

#[test]
fn an_open_race_times_each_entrant_from_their_first_move_and_lasts_seven_days() {
    simulated(async {
        let (_, [service]) = services();
        let new = NewRace { goal: Some(Goal::Seconds(60)), ..NewRace::default() };
        let race = service.races.create(&me(), new).await.unwrap().id;
        service.races.enter(race, &other(0), NewEntry::default()).await.unwrap();
        advance(DAY).await;
        assert!(play(&service, race, 0).await > 0);
        sleep(Duration::from_secs(59)).await;
        assert!(play(&service, race, 0).await > 0);
        sleep(Duration::from_secs(1)).await;
        assert_eq!(play(&service, race, 0).await, 0);
        let row = &read(&service, race, 0).await.standings[0];
        assert!(row.done && (59_000..60_000).contains(&row.time), "{row:?}");
        sleep(Duration::from_secs(1)).await;
        advance(DAY * 5).await;
        assert!(play(&service, race, 1).await > 0);
        sleep(Duration::from_secs(61)).await;
        advance(DAY).await;
        let late = service.races.enter(race, &other(2), NewEntry::default()).await;
        assert_eq!(late.unwrap_err().reason, Some(Reason::RaceFinished));
    });
}

#[test]
fn a_streak_counts_the_days_in_a_row_and_a_daily_ends_with_its_day() {
    simulated(async {
        let (_, [service]) = services();
        let daily = async || service.races.daily(None, Some(&other(0)), Page::FIRST).await.unwrap();
        for (plays, before, after) in [(true, 0, 1), (true, 1, 2), (false, 2, 2), (true, 0, 1)] {
            let today = daily().await;
            assert!(!plays || play(&service, today.race.id, 0).await > 0);
            assert_eq!((today.streak, daily().await.streak), (before, after));
            advance(DAY).await;
            assert!(!plays || play(&service, today.race.id, 0).await == 0);
        }
    });
}

/// `TILEFOLD_ENTRANTS=100000` fills the race.
#[test]
fn a_large_open_race_is_paged_with_my_own_row_on_every_server() {
    simulated(async {
        let (_, [a, b]) = services();
        let race = a.races.create(&me(), NewRace::default()).await.unwrap().id;
        let _keeps_it_loaded = b.races.spectate(race).await.unwrap();
        let count = support::setting("TILEFOLD_ENTRANTS", 700) as usize;
        let enter = async |number| a.races.enter(race, &other(number), NewEntry::default()).await;
        for batch in Vec::from_iter(0..count).chunks(100) {
            futures_util::future::try_join_all(batch.iter().map(|&number| enter(number)))
                .await
                .unwrap();
        }
        while read(&a, race, 7).await.standings[0].score == 0 {
            play(&a, race, 7).await;
        }
        let page = Page { offset: count - 5, limit: Some(10) };
        let rows = b.races.get(race, Some(&other(7)), page).await.unwrap().standings;
        assert!(rows.last().is_some_and(|own| own.mine && own.rank == 1), "{rows:?}");
        sleep(Duration::from_secs(30)).await;
        let rows = b.races.get(race, Some(&other(7)), page).await.unwrap().standings;
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.rank)), [2, 2, 2, 2, 2, 1]);
        assert_eq!(enter(count).await.is_ok(), count < 100_000);
    });
}

#[test]
fn a_dailys_tiles_come_from_a_secret_unless_the_day_had_entrants_before_there_was_one() {
    simulated(async {
        let (disk, [a, b]) = services();
        let seed_of = async |service: &Service, number| {
            let day = service.races.daily(None, None, Page::FIRST).await.unwrap().race.id;
            let (game, _) =
                service.races.enter(day, &other(number), NewEntry::default()).await.unwrap();
            assert_eq!(game.seed, None);
            disk.lock().games[&game.id].decode().unwrap().head.seed.unwrap()
        };
        let first = seed_of(&a, 0).await;
        assert!(first != 20260301 && seed_of(&b, 1).await == first);
        advance(DAY).await;
        assert!(![first, 20260302].contains(&seed_of(&b, 0).await));
        // So an earlier release left it.
        disk.lock().records.retain(|(_, name), _| name != "@seed");
        assert_eq!(seed_of(&a, 1).await, 20260302);
    });
}

#[test]
fn a_series_counts_each_players_wins_and_a_shared_first_place_for_both() {
    simulated(async {
        let (_, [service]) = services();
        let new = NewRace { live: true, size: "8x8".parse().unwrap(), ..NewRace::default() };
        let mut race = service.races.create(&me(), new).await.unwrap().id;
        // How often each presses the arrows ten times round, and their wins afterwards.
        for (round, (plays, wins)) in
            [([1, 0], [1, 0]), ([0, 1], [1, 1]), ([1, 1], [2, 2]), ([0, 0], [2, 2])]
                .into_iter()
                .enumerate()
        {
            for number in 0..2 {
                let name = "Ali".parse().ok();
                service.races.enter(race, &other(number), NewEntry { name }).await.unwrap();
            }
            service.races.start(race, &me()).await.unwrap();
            sleep(Duration::from_secs(4)).await;
            for (number, count) in plays.into_iter().enumerate() {
                for _ in 0..count * 10 {
                    play(&service, race, number).await;
                }
            }
            service.races.finish(race, &me()).await.unwrap();
            for (number, wins) in wins.into_iter().enumerate() {
                let series = read(&service, race, number).await.series;
                let own =
                    series.map(|it| (it.round, it.scores.iter().find(|it| it.mine).unwrap().wins));
                assert_eq!(own, (round > 0).then_some((round + 1, wins)));
            }
            race = service.races.rematch(race, &me(), async { Ok(()) }).await.unwrap().0.id;
        }
    });
}

//! Ranked games on two services, with deletions, pairings, removals, restarts and passing weeks. After
//! each step, a leaderboard must be what a plain count of the stored logs gives.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc, time::Duration};

use jiff::Timestamp;
use tilefold_protocol::{
    Action, ClientMessage, Id, Join, LeaderboardPeriod, LeaderboardQuery, Measure, NewGame, Page,
};
use tilefold_rules::Dir;
use tilefold_service::{NamedKey, Player, Service, public_id};
use tilefold_store::StoredGame;
use tokio::time::{advance, sleep};

use super::{disk::Disk, world::*};
use crate::support::Dice;

const PLAYERS: u64 = 5;
const STEPS: usize = 24;

/// On it, moves in a circle make a 512 within 400 moves.
const SIZE: &str = "7x7";

async fn player(service: &Service, number: usize) -> Player {
    service.players.of_key(other(number).key).await.unwrap()
}

/// Plays a ranked game in bursts with pauses between, and returns it with its race.
async fn play_ranked(service: &Arc<Service>, number: usize, dice: &mut Dice) -> (Id, Id) {
    let new = NewGame { size: SIZE.parse().unwrap(), ranked: true, ..NewGame::default() };
    let game = service.races.create_ranked(&player(service, number).await, new).await.unwrap();
    let join = Join { key: Some(key(number)), client: "a".parse().ok(), ..Join::default() };
    let session = service.join(game.id, join).await.unwrap();
    for burst in 0..dice.below(6) {
        let command = |n| ClientMessage::command(n, Action::Move(Dir::ALL[n as usize % 4], None));
        session.receive(&Vec::from_iter((burst * 150 + 1..=burst * 150 + 150).map(command)));
        session.saved().await;
        sleep(Duration::from_millis(dice.below(3000))).await;
    }
    (game.id, game.race.unwrap())
}

/// A game's score, and its time for a leaderboard, if it can be on it.
fn result_of(stored: &StoredGame, by: Measure, since: i64) -> Option<(u64, u64)> {
    let StoredGame { game, log, head, .. } = stored;
    let time_at = |ply| tilefold_protocol::time_played(&log.ms[..ply]);
    let ply = match by {
        Measure::Score => game.ply(),
        Measure::TimeTo(top) => game.walk(0).find(|(at, _)| at.cells.top() >= top)?.0.ply,
    };
    (head.played_at + time_at(game.ply()) as i64 >= since).then(|| (game.score(), time_at(ply)))
}

fn start_of(period: LeaderboardPeriod, now: Timestamp) -> i64 {
    let mut day = jiff::tz::TimeZone::UTC.to_datetime(now).date();
    while match period {
        LeaderboardPeriod::All => return 0,
        LeaderboardPeriod::Month => day.day() != 1,
        LeaderboardPeriod::Week => day.weekday() != jiff::civil::Weekday::Monday,
    } {
        day = day.yesterday().unwrap();
    }
    jiff::tz::TimeZone::UTC.to_timestamp(day.into()).unwrap().as_millisecond()
}

/// Returns how many rows by time were compared.
async fn run(seed: u64) -> usize {
    let (mut dice, disk, config) = (Dice::new(seed), Disk::new(!seed, 0), config(seed));
    let mut services = [(); 2].map(|()| start(&disk, &config));
    // Who made each game. The ended ones count, unless they are deleted.
    let (mut unfinished, mut ended) = (Vec::new(), Vec::new());
    let (mut barred, mut compared) = (Vec::new(), 0);
    for _ in 0..STEPS {
        let (server, number) = (dice.below(2) as usize, dice.below(PLAYERS) as usize);
        let service = services[server].clone();
        let some_ended = ended.get(dice.below(ended.len() as u64 + 1) as usize).copied();
        match (dice.below(20), some_ended) {
            (0, Some((game, maker))) => {
                let _maybe_gone =
                    service.trash.delete(game, &player(&service, maker).await, true).await;
            }
            (1, Some((game, maker))) => {
                let _maybe_expired =
                    service.trash.undelete(game, &player(&service, maker).await).await;
            }
            (2, Some((game, maker))) => {
                let owner = player(&service, maker).await;
                if service.leaderboards.take_off(game, Some(&owner)).await.is_ok() {
                    ended.retain(|it| it.0 != game);
                }
            }
            (3, Some((_, maker))) => {
                let owner = player(&service, maker).await;
                let was_barred = barred.iter().any(|&it| owner.owns(it));
                service.leaderboards.bar(public_id(owner.id), !was_barred).await.unwrap();
                barred.retain(|&it| !owner.owns(it));
                barred.extend((!was_barred).then_some(owner.id));
            }
            (4, _) => {
                let named = |number| NamedKey { key: other(number).key, name: "" };
                let guest = named(dice.below(PLAYERS) as usize);
                service.players.join(named(number), guest).await.unwrap();
            }
            (5, _) => {
                service.live.stop().await;
                services[server] = start(&disk, &config);
            }
            (6 | 7, _) => advance(Duration::from_secs(dice.below(20 * 86_400))).await,
            _ => {
                unfinished.push((play_ranked(&service, number, &mut dice).await, number));
                while let Some(((game, race), maker)) = unfinished.pop_if(|_| dice.below(4) > 0) {
                    service.races.resign(race, &player(&service, maker).await).await.unwrap();
                    ended.push((game, maker));
                }
            }
        }

        let by = [Measure::Score, Measure::TimeTo(9), Measure::TimeTo(10)][dice.below(3) as usize];
        let periods = [LeaderboardPeriod::All, LeaderboardPeriod::Month, LeaderboardPeriod::Week];
        let (period, service) =
            (periods[dice.below(3) as usize], &services[dice.below(2) as usize]);
        let order = |(score, time): (u64, u64)| match by {
            Measure::Score => (Reverse(score), 0),
            Measure::TimeTo(_) => (Reverse(0), time),
        };
        let mut bests = BTreeMap::new();
        for &(game, maker) in &ended {
            let (owner, stored) =
                (player(service, maker).await, disk.lock().games.get(&game).cloned());
            let since = start_of(period, (config.clock)());
            let result = stored.and_then(|stored| result_of(&stored.decode().unwrap(), by, since));
            if let Some(result) = result.filter(|_| !barred.iter().any(|&it| owner.owns(it))) {
                let best = bests.entry(public_id(owner.id)).or_insert(order(result));
                *best = order(result).min(*best);
            }
        }
        let query =
            LeaderboardQuery { size: SIZE.parse().unwrap(), by, period, ..Default::default() };
        let board = service.leaderboards.get(query, None, Page::FIRST).await.unwrap();
        let result =
            |row: &tilefold_protocol::LeaderboardRow| order((row.result.score, row.result.time));
        assert_eq!(BTreeMap::from_iter(board.rows.iter().map(|it| (it.player, result(it)))), bests);
        assert!(board.total == bests.len() && board.rows.is_sorted_by_key(|row| row.rank));
        for row in &board.rows {
            assert_eq!(row.rank, 1 + bests.values().filter(|&&it| it < result(row)).count());
        }
        compared += if by == Measure::Score { 0 } else { board.total };
    }
    compared
}

#[test]
fn every_leaderboard_is_a_plain_count_of_the_logs() {
    let rows = for_each_seed(6, run);
    assert!(rows.len() == 1 || rows.iter().sum::<usize>() > rows.len(), "{rows:?}");
}

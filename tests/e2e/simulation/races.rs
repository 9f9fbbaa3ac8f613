//! A race on one or two services, with dropped connections, failed writes, restarts, outages, and a
//! system clock that is set back and forth.

use std::{
    sync::Arc,
    task::{Context, Poll, Waker},
    time::Duration,
};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tilefold_protocol::{
    Goal, Id, Join, Key, NewEntry, NewRace, Page, RaceInfo, RaceMessage, RaceState,
};
use tilefold_service::{Player, Service, Spectator};
use tilefold_sync::{Next, Rejoiner};
use tokio::time::{Instant, sleep};

use super::{client::Link, disk::Disk, world::*};
use crate::support::*;

const STEPS: usize = 500;

struct Entrant {
    key: Key,
    game: Arc<Mutex<Option<Id>>>,
    server: usize,
    link: Link,
    rules: Rejoiner,
}

impl Entrant {
    /// Takes its next step towards playing, and hears what has come.
    fn tend(&mut self, server: usize, service: Arc<Service>, race: Id) {
        let (game, owner) = (self.game.clone(), Player::alone(self.key.owner()));
        let Some(id) = *self.game.lock() else {
            tokio::spawn(async move {
                let Ok((entered, _)) = service.races.enter(race, &owner, NewEntry::default()).await
                else {
                    return;
                };
                assert!(game.lock().replace(entered.id).is_none_or(|first| first == entered.id));
            });
            return;
        };
        match &mut self.link {
            Link::Down => {
                let join = self.rules.connect();
                (self.server, self.link) = (
                    server,
                    Link::Joining(tokio::spawn(async move { service.join(id, join).await })),
                );
            }
            Link::Joining(join) => {
                if let Some(joined) = join.now_or_never() {
                    self.link = joined.unwrap().map_or(Link::Down, Link::Up);
                }
            }
            Link::Up(session) => {
                let Poll::Ready(taken) = session.poll_take(&mut Context::from_waker(Waker::noop()))
                else {
                    return;
                };
                let mut texts = taken.iter().flatten().flat_map(|delivery| delivery.texts());
                let stays = texts.all(|text| {
                    self.rules.hear(&serde_json::from_str(text).unwrap()) == Next::Stay
                });
                if taken.is_none() || !stays {
                    self.link = Link::Down;
                }
            }
        }
    }
}

struct Watcher {
    spectator: Spectator,
    shown: RaceInfo,
}

impl Watcher {
    async fn new(service: &Service, race: Id) -> Option<Watcher> {
        let mut spectator = service.races.spectate(race).await.ok()?;
        let shown = serde_json::from_str(spectator.view_as(None).texts().next()?).unwrap();
        Some(Watcher { spectator, shown })
    }

    fn hear(&mut self) {
        let Some(delivery) = self.spectator.next().now_or_never().map(Result::unwrap) else {
            return;
        };
        let (now, state) = (self.shown.now, self.shown.state);
        match serde_json::from_str(delivery.texts().next().unwrap()).unwrap() {
            RaceMessage::Race(race) => self.shown = *race,
            RaceMessage::Boards(boards) => self.shown.apply(boards),
            other => panic!("{other:?}"),
        }
        assert!(state == RaceState::Waiting || self.shown.now >= now, "time ran backwards");
        assert!(state != RaceState::Finished || self.shown.state == state, "the race runs again");
    }
}

/// Returns the moves that were saved.
async fn race(seed: u64) -> usize {
    let (mut dice, disk) = (Dice::new(seed), Disk::new(!seed, 0));
    let (config, set_clock) = config_with_jumps(seed);
    let began = Instant::now();
    let start = || start(&disk, &config);
    let mut services: Vec<_> = (0..=dice.below(2)).map(|_| start()).collect();
    let goal = [None, Some(Goal::Tile(16)), Some(Goal::Seconds(6))][dice.below(3) as usize];
    let size = ["2x2", "4x4"][dice.below(2) as usize];
    let new = NewRace {
        live: dice.below(3) > 0,
        goal,
        size: size.parse().unwrap(),
        ..NewRace::default()
    };
    let id = services[0].races.create(&me(), new).await.unwrap().id;
    let entrant = |number| {
        let join = Join { key: Some(key(number)), client: "a".parse().ok(), ..Join::default() };
        Entrant {
            key: key(number),
            game: Arc::default(),
            server: 0,
            link: Link::Down,
            rules: Rejoiner::new(join),
        }
    };
    let mut entrants: Vec<_> = (0..4).map(entrant).collect();
    let mut watcher = Watcher::new(&services[0], id).await;
    disk.lock().faults = [0, 2, 8][dice.below(3) as usize];

    for step in 0..STEPS {
        let server = dice.below(services.len() as u64) as usize;
        let (service, entrant) = (services[server].clone(), &mut entrants[dice.below(4) as usize]);
        match dice.below(200) {
            ..45 => {
                (0..3).for_each(|_| _ = entrant.rules.push(dice.action()));
                if let Link::Up(session) = &entrant.link {
                    session.receive(&Vec::from_iter(std::iter::from_fn(|| {
                        entrant.rules.next_to_send()
                    })));
                }
            }
            45..120 => entrant.tend(server, service, id),
            120..180 => sleep(Duration::from_millis(dice.below(200))).await,
            180..192 if step > 40 => {
                drop(tokio::spawn(async move { service.races.start(id, &me()).await }))
            }
            192..197 => entrant.link = Link::Down,
            197 if step > 400 => {
                drop(tokio::spawn(async move { service.races.finish(id, &me()).await }))
            }
            199 if dice.below(2) == 0 => set_clock(dice.below(240_000) as i64 - 120_000),
            198 => {
                service.live.stop().await;
                sleep(Duration::from_secs(dice.below(2) * 20)).await;
                services[server] = start();
                entrants
                    .iter_mut()
                    .filter(|it| it.server == server)
                    .for_each(|it| it.link = Link::Down);
                watcher.take_if(|_| server == 0);
            }
            _ if watcher.is_none() => watcher = Watcher::new(&services[0], id).await,
            _ => {}
        }
        watcher.iter_mut().for_each(Watcher::hear);
    }
    let passed = began.elapsed().as_millis() as u64;

    // Nobody joins or moves from here on, so no later write can mend a row.
    disk.lock().faults = 0;
    for _ in 0..800 {
        sleep(Duration::from_millis(50)).await;
        watcher.iter_mut().for_each(Watcher::hear);
    }
    let fresh = start();
    let truth = fresh.races.get(id, None, Page::FIRST).await.unwrap();
    let same = |other: RaceInfo| assert_eq!(RaceInfo { now: truth.now, ..other }, truth);
    for service in &services {
        same(service.races.get(id, None, Page::FIRST).await.unwrap());
    }
    watcher.into_iter().for_each(|watcher| same(watcher.shown));
    // However the clock was set, a live race took no longer than the simulation did.
    assert!(!truth.live || truth.standings.iter().all(|row| row.time <= passed), "{truth:?}");
    check_rows(&fresh, &disk, &entrants, &truth).await
}

async fn check_rows(
    service: &Service,
    disk: &Mutex<Disk>,
    entrants: &[Entrant],
    race: &RaceInfo,
) -> usize {
    let mut results = Vec::new();
    for entrant in entrants {
        let owner = entrant.key.owner();
        let view =
            service.races.get(race.id, Some(&Player::alone(owner)), Page::FIRST).await.unwrap();
        let row = view.standings.into_iter().find(|row| row.mine);
        let stored = disk.lock().games.values().find(|game| game.owner == owner).cloned();
        assert_eq!(row.is_some(), stored.is_some(), "a row and its game are written together");
        let Some((row, stored)) = row.zip(stored.map(|game| game.decode().unwrap())) else {
            continue;
        };
        let (game, time) = (&stored.game, tilefold_protocol::time_played(&stored.log.ms));
        assert_eq!((row.score, row.ply, row.time), (game.score(), game.ply(), time));
        assert_eq!(stored.head.undos, 0);
        let has_tile = |ply| matches!(race.goal, Some(Goal::Tile(tile)) if 1 << game.position_at(ply).cells.top() >= tile);
        if row.ply > 0 {
            assert!(!has_tile(row.ply - 1), "a move was made after the goal");
            assert!(row.began_at.is_some() && (race.goal != Some(Goal::Seconds(6)) || time < 6000));
        }
        let seed =
            service.games.get(stored.id, Some(&Player::alone(owner)), None).await.unwrap().seed;
        assert_eq!(seed.is_some(), race.state == RaceState::Finished);
        let result = if has_tile(row.ply) { (0, time) } else { (1, u64::MAX - row.score) };
        results.push((result, row));
    }
    for (result, row) in &results {
        assert_eq!(row.rank, 1 + results.iter().filter(|(other, _)| other < result).count());
    }
    results.iter().map(|(_, row)| row.ply).sum()
}

#[test]
fn every_server_and_spectator_has_the_standings_of_the_saved_games_whatever_fails() {
    let races = for_each_seed(60, race);
    let moves: usize = races.iter().sum();
    println!("{} races: {moves} moves saved", races.len());
    assert!(races.len() == 1 || moves > 10 * races.len());
}

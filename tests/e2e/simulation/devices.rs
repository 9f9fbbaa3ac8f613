//! Devices that hold copies of one game. They go offline, play on, restart and come back, while the
//! store fails and servers restart. They run the page's rules, in the order that the page does.

use std::{
    collections::BTreeSet,
    sync::Arc,
    task::{Context, Poll, Waker},
    time::Duration,
};

use futures_util::FutureExt;
use tilefold_protocol::{
    Action, ClientName, CopyReceipt, DeviceCopy, GameLog, Id, Join, NewGame, Origin, ids_of_branch,
};
use tilefold_replay::Replay;
use tilefold_rules::{Dir, Seed};
use tilefold_service::{Result, Service, Session};
use tilefold_store::StoredGame;
use tilefold_sync::{GameCopy, Next, Streamer, Upload};
use tokio::{task::JoinHandle, time::sleep};

use super::{disk::Disk, world::*};
use crate::support::*;

const STEPS: usize = 500;

/// Dropping it loses the answer, but the request goes on.
enum Link {
    Down,
    Uploading(Upload, JoinHandle<Result<CopyReceipt>>),
    Downloading(JoinHandle<Result<GameLog>>),
    Joining(JoinHandle<Result<Session>>),
    Up(Session),
}

struct Device {
    number: usize,
    id: Id,
    branch: ClientName,
    client: ClientName,
    /// Makes each branch and client another.
    names: u32,
    copy: GameCopy,
    streamer: Streamer,
    link: Link,
    is_offline: bool,
    is_behind: bool,
    forks: u64,
}

impl Device {
    /// With no id, the game begins on this device.
    fn new(number: usize, log: GameLog, id: Option<Id>) -> Device {
        let branch: ClientName = number.to_string().parse().unwrap();
        let told_hints = id.map(|_| 0);
        let id = id.unwrap_or_else(|| ids_of_branch(&branch).next().unwrap());
        let mut device = Device {
            number,
            id,
            client: branch.clone(),
            branch,
            names: 0,
            copy: GameCopy::new(log, &[], told_hints).unwrap(),
            streamer: Streamer::new(Join::default()),
            link: Link::Down,
            is_offline: false,
            is_behind: false,
            forks: 0,
        };
        device.restart();
        device
    }

    fn new_name(&mut self) -> ClientName {
        self.names += 1;
        format!("{} {}", self.number, self.names).parse().unwrap()
    }

    /// Only what the browser's store has is left.
    fn restart(&mut self) {
        let commands = Vec::from(self.copy.commands().clone());
        let (log, told) = (self.copy.saved().to_log(), self.copy.told_hints());
        self.copy = GameCopy::new(log, &commands, told).unwrap();
        self.client = self.new_name();
        let (key, client) = (ME.parse().ok(), Some(self.client.clone()));
        self.streamer = Streamer::new(Join { key, client, ..Join::default() });
        self.link = Link::Down;
    }

    fn disconnect(&mut self) {
        self.streamer.disconnect();
        self.link = Link::Down;
    }

    fn connect(&mut self, service: Arc<Service>, may_upload: bool) {
        let id = self.id;
        self.link = if may_upload && self.copy.is_waiting() {
            let copy = DeviceCopy {
                branch: self.branch.clone(),
                client: Some(self.client.clone()),
                latest: true,
                is_new: self.copy.told_hints().is_none(),
                log: self.copy.saved().to_log(),
                commands: self.copy.commands().clone().into(),
                origin: Origin::Standard,
                name: Default::default(),
                played_at: Default::default(),
                parent: None,
            };
            let sending = async move { service.copies.receive(id, &me(), copy).await };
            Link::Uploading(self.copy.begin_upload(), tokio::spawn(sending))
        } else if std::mem::take(&mut self.is_behind) {
            let fetching = async move { Ok(service.copies.log(id, Some(&me())).await?.log) };
            Link::Downloading(tokio::spawn(fetching))
        } else {
            let join = self.streamer.connect();
            Link::Joining(tokio::spawn(async move { service.join(id, join).await }))
        };
    }

    fn tend(&mut self, service: Arc<Service>) {
        match &mut self.link {
            Link::Down if self.is_offline => {}
            Link::Down => self.connect(service, true),
            Link::Uploading(upload, sending) => {
                let Some(answer) = sending.now_or_never() else { return };
                let Ok(receipt) = answer.unwrap() else { return self.disconnect() };
                self.copy.end_upload(*upload);
                self.is_behind |= receipt.ahead;
                if receipt.game.id != self.id {
                    (self.id, self.branch) = (receipt.game.id, self.new_name());
                    self.forks += 1;
                    return self.restart();
                }
                self.connect(service, false);
            }
            Link::Downloading(fetching) => {
                let Some(answer) = fetching.now_or_never() else { return };
                let Ok(log) = answer.unwrap() else { return self.disconnect() };
                if !self.copy.is_waiting() {
                    self.copy = GameCopy::new(log.clone(), &[], Some(log.hints)).unwrap();
                    self.branch = self.new_name();
                }
                self.connect(service, false);
            }
            Link::Joining(joining) => {
                let Some(answer) = joining.now_or_never() else { return };
                self.link = answer.unwrap().map_or(Link::Down, Link::Up);
            }
            Link::Up(_) => self.hear_and_send(),
        }
    }

    fn hear_and_send(&mut self) {
        let Link::Up(session) = &self.link else { return };
        let deliveries = match session.poll_take(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(None) => return self.disconnect(),
            Poll::Ready(Some(deliveries)) => deliveries,
            Poll::Pending => Vec::new(),
        };
        for text in deliveries.iter().flat_map(|delivery| delivery.texts()) {
            let message = serde_json::from_str(text).unwrap();
            if self.streamer.hear(&mut self.copy, &message) == Next::Rejoin {
                self.is_behind = self.streamer.is_stale();
                return self.disconnect();
            }
        }
        let commands = std::iter::from_fn(|| self.streamer.next_to_send(&self.copy));
        session.receive(&Vec::from_iter(commands));
        // The page offers to take the game back, and uploads what waits meanwhile.
        if !self.streamer.plays() && self.copy.is_waiting() {
            self.restart();
        }
    }
}

/// Returns the commands played, the forks and the store's faults.
async fn run(seed: u64) -> [u64; 3] {
    let (mut dice, disk) = (Dice::new(seed), Disk::new(!seed, 0));
    let mut services = Vec::from_iter((0..=dice.below(2)).map(|_| start(&disk, &config(seed))));
    let (size, deal) = ("6x6".parse().unwrap(), dice.below(u64::MAX));
    let log = GameLog { size, seed: Some(Seed(deal)), ..GameLog::default() };
    let (count, new) =
        (1 + seed as usize % 3, NewGame { size, seed: log.seed, ..NewGame::default() });
    let shared = match count {
        1 => None,
        _ => Some(services[0].games.create(&me(), new).await.unwrap().id),
    };
    let mut devices = Vec::from_iter((0..count).map(|n| Device::new(n, log.clone(), shared)));
    let has_undos = devices.len() == 1 || dice.below(2) == 0;
    let (mut model, mut lines) = (Model::new(setup("6x6", deal)), Vec::<Vec<Dir>>::new());
    disk.lock().faults = [0, 2, 8][dice.below(3) as usize];
    let (mut presses, mut hints) = (0, 0);
    for _ in 0..STEPS {
        let server = dice.below(services.len() as u64) as usize;
        let index = dice.below(devices.len() as u64) as usize;
        let device = &mut devices[index];
        match dice.below(200) {
            ..40 if device.streamer.plays() => {
                presses += 1;
                // Each move has a time of its own, which tells it from all others.
                let action = match dice.action() {
                    Action::Move(dir, _) => Action::Move(dir, Some(presses)),
                    other if has_undos => other,
                    _ => continue,
                };
                drop(device.copy.apply(action));
                model.apply(action);
                lines.push(device.copy.now().game.moves().to_vec());
            }
            ..130 => device.tend(services[server].clone()),
            130..186 => sleep(Duration::from_millis(dice.below(12))).await,
            186..191 => device.disconnect(),
            191..195 => {
                device.is_offline ^= true;
                device.disconnect();
            }
            195..198 => device.restart(),
            198 => {
                device.copy.take_hint();
                device.disconnect();
                hints += 1;
            }
            _ => {
                services[server].live.stop().await;
                services[server] = start(&disk, &config(0));
            }
        }
    }

    disk.lock().faults = 0;
    sleep(Duration::from_secs(40)).await;
    for device in &mut devices {
        device.is_offline = false;
        device.restart();
        for _ in 0..20 {
            device.tend(services[0].clone());
            sleep(Duration::from_millis(400)).await;
        }
        assert!(!device.copy.is_waiting() && device.streamer.is_seated());
        let stored = disk.lock().games[&device.id].decode().unwrap();
        assert_eq!(stored.game, device.copy.now().game);
        device.disconnect();
    }

    let disk = disk.lock();
    let games: Vec<StoredGame> = disk.games.values().map(|game| game.decode().unwrap()).collect();
    for StoredGame { log, .. } in &games {
        assert_eq!(BTreeSet::from_iter(&log.ms).len(), log.ms.len(), "a move was played twice");
    }
    if let [device] = &devices[..] {
        let [StoredGame { head, log, game, .. }] = &games[..] else { panic!("one device forked") };
        let replay = Replay { ms: log.ms.clone(), undos: head.undos, ..Replay::new(game.clone()) };
        model.assert_is(&replay);
        assert_eq!((head.hints, head.origin), (hints, Origin::Standard));
        assert_eq!(head.unaided_or(game.score()), device.copy.now().unaided_score());
    } else if !has_undos {
        let is_kept = |line: &Vec<Dir>| games.iter().any(|it| it.game.moves().starts_with(line));
        assert!(lines.iter().all(is_kept), "a move was lost");
    }
    [presses.into(), devices.iter().map(|device| device.forks).sum(), disk.failures]
}

#[test]
fn no_device_loses_or_doubles_a_move() {
    let runs = for_each_seed(150, run);
    let seeds = runs.len() as u64;
    let [commands, forks, faults] = [0, 1, 2].map(|i| runs.iter().map(|run| run[i]).sum::<u64>());
    println!("{seeds} seeds: {commands} commands, {forks} forks, {faults} store faults");
    assert!(seeds < 10 || (commands > 20 * seeds && forks > seeds / 4 && faults > seeds / 4));
}

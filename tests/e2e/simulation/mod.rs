//! Players, watchers, takeovers, dropped connections, repeats, failed writes and restarts, against
//! one or two real services, in simulated time. Everything follows from the seed.

mod cases;
mod client;
mod devices;
pub mod disk;
mod leaderboards;
mod long_games;
mod race_cases;
mod race_clocks;
mod races;
mod records;
mod world;

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tilefold_protocol::Origin;
use tilefold_replay::Replay;
use tilefold_rules::Game;
use tilefold_service::Service;
use tilefold_store::StoredGame;
use tokio::time::sleep;

use self::{
    client::{Client, Link, Truth},
    disk::Disk,
    world::*,
};
use crate::support::*;

const STEPS: usize = 600;

struct World {
    dice: Dice,
    disk: Arc<Mutex<Disk>>,
    services: Vec<Arc<Service>>,
    games: Vec<Truth>,
    clients: Vec<Client>,
    /// Restarts and takeovers.
    counts: [u64; 2],
}

impl World {
    async fn new(seed: u64) -> World {
        let (mut dice, disk) = (Dice::new(seed), Disk::new(!seed, 0));
        let services: Vec<_> = (0..=dice.below(2)).map(|_| start(&disk, &config(seed))).collect();
        let (mut games, mut clients) = (Vec::new(), Vec::new());
        for game in 0..=dice.below(2) as usize {
            let setup = setup(["2x2", "4x4", "6x6"][dice.below(3) as usize], dice.below(u64::MAX));
            // Ids decide the order of some work, so they must not be random either.
            let (id, start) =
                (owner().derive(&[game as u8]), Game::new(setup.clone(), vec![]).unwrap());
            let stored = StoredGame::new(id, owner(), Origin::ChosenSeed, start, vec![]);
            services[0].live.store.commit(vec![stored.write_whole().into()]).await.unwrap();
            games.push(Truth { id, lines: vec![(vec![], Model::new(setup.clone()))], setup });
            clients.extend([Client::new(game, Some(clients.len())), Client::new(game, None)]);
        }
        disk.lock().faults = [0, 2, 8][dice.below(3) as usize];
        World { dice, disk, services, games, clients, counts: [0; 2] }
    }

    fn tend(&mut self, index: usize) {
        let (client, server) =
            (&mut self.clients[index], self.dice.below(self.services.len() as u64) as usize);
        let truth = &mut self.games[client.game];
        let on_disk = self.disk.lock().commands[&truth.id].clone();
        client.hear(truth, &on_disk);
        client.connect(server, self.services[server].clone(), truth.id);
    }

    async fn step(&mut self) {
        let index = self.dice.below(self.clients.len() as u64) as usize;
        let client = &mut self.clients[index];
        let (game, server) = (client.game, client.server);
        match self.dice.below(200) {
            ..50 => {
                let presses = if self.dice.below(40) == 0 { 200 } else { 3 };
                (0..presses).for_each(|_| client.press(&mut self.games[game], self.dice.action()));
                client.send(self.dice.below(2 * presses) as usize, self.dice.below(5) == 0);
            }
            50..125 => self.tend(index),
            125..190 => sleep(Duration::from_millis(self.dice.below(12))).await,
            190..195 => drop(client.disconnect()),
            195 | 196 => {
                let (service, id) = (self.services[server].clone(), self.games[game].id);
                tokio::spawn(async move { service.games.take_hint(id, &me()).await });
            }
            197 => {
                self.clients.push(Client::new(game, Some(self.clients.len())));
                self.counts[1] += 1;
            }
            198 => sleep(Duration::from_secs(self.dice.below(2) * 12)).await,
            _ => {
                self.services[server].live.stop().await;
                self.services[server] = start(&self.disk, &config(0));
                self.clients
                    .iter_mut()
                    .filter(|client| client.server == server)
                    .for_each(|client| drop(client.disconnect()));
                self.counts[0] += 1;
            }
        }
    }

    /// With the faults gone, everyone must arrive at the game that was saved.
    async fn settle(&mut self) {
        self.disk.lock().faults = 0;
        sleep(Duration::from_secs(40)).await;
        for _ in 0..12 {
            for index in 0..self.clients.len() {
                self.tend(index);
                self.clients[index].send(usize::MAX, false);
            }
            sleep(Duration::from_millis(400)).await;
        }
        for (game, truth) in self.games.iter().enumerate() {
            let disk = self.disk.lock();
            let (stored, commands) =
                (disk.games[&truth.id].decode().unwrap(), &disk.commands[&truth.id]);
            assert_eq!(stored.head.n, commands.len() as u64);
            let replay =
                Replay { ms: stored.log.ms, undos: stored.head.undos, ..Replay::new(stored.game) };
            truth.model(commands).assert_is(&replay);
            let clients = || self.clients.iter().filter(|client| client.game == game);
            assert!(clients().filter(|client| client.plays()).count() <= 1, "two clients play");
            for client in clients() {
                assert!(matches!(client.link, Link::Up(_)) && client.rules.unsaved() == 0);
                assert_eq!(client.shown, Some(stored.head.position()));
            }
        }
    }
}

/// Returns the commands saved, the faults, the restarts and the takeovers.
async fn run(seed: u64) -> [u64; 4] {
    let mut world = World::new(seed).await;
    for _ in 0..STEPS {
        world.step().await;
    }
    world.settle().await;
    let disk = world.disk.lock();
    let saved = disk.commands.values().map(|commands| commands.len() as u64).sum();
    [saved, disk.failures, world.counts[0], world.counts[1]]
}

#[test]
fn every_client_agrees_with_the_model_whatever_fails() {
    let runs = for_each_seed(400, run);
    let seeds = runs.len() as u64;
    let [saved, faults, restarts, takeovers] =
        [0, 1, 2, 3].map(|i| runs.iter().map(|run| run[i]).sum::<u64>());
    println!(
        "{seeds} seeds: {saved} commands saved, {faults} store faults, {restarts} restarts, {takeovers} takeovers"
    );
    assert!(
        seeds == 1
            || (saved > 20 * seeds && faults > seeds && restarts > seeds && takeovers > seeds)
    );
}

#[test]
fn a_seed_always_runs_the_same() {
    (0..20).for_each(|seed| assert_eq!(simulated(run(seed)), simulated(run(seed)), "seed {seed}"));
}

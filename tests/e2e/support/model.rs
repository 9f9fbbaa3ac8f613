//! A plain model of a game under commands, and a player that is checked against it.

use rand_pcg::{Pcg64, rand_core::Rng};
use tilefold_client::{Event, Live};
use tilefold_protocol::{Action, Position, ServerMessage};
use tilefold_replay::Replay;
use tilefold_rules::{Dir, Fold, Game, Rules, Seed, Setup};
use tokio::time::timeout;

use super::{ME, PATIENCE, Site, json};

pub struct Dice(Pcg64);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Pcg64::new(seed.into(), 1))
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.0.next_u64() % limit
    }

    pub fn action(&mut self) -> Action {
        match self.below(10) {
            0 | 1 => Action::Undo,
            2 => Action::Redo,
            _ => Action::Move(Dir::from_bits(self.below(4) as u8), Some(self.below(5000) as u32)),
        }
    }
}

pub fn setup(size: &str, seed: u64) -> Setup {
    Setup::seeded(Rules::Classic, size.parse().unwrap(), Seed(seed))
}

/// An 8x8 game, which no length here ends.
pub fn long_replay(moves: usize) -> Replay {
    replay_with_seed(moves, 1)
}

/// To an import, two long replays are one game. Two of these are not, unless they have one length.
pub fn unrelated_replay(moves: usize) -> Replay {
    replay_with_seed(moves, moves as u64)
}

fn replay_with_seed(moves: usize, seed: u64) -> Replay {
    let mut game = Game::new(setup("8x8", seed), vec![]).unwrap();
    for dir in Dir::ALL.into_iter().cycle() {
        if game.ply() == moves {
            break;
        }
        let _ = game.play(dir);
    }
    Replay::new(game)
}

/// A stack of states and a stack of undone moves. It shares only the plain fold with the service.
#[derive(Clone)]
pub struct Model {
    setup: Setup,
    folds: Vec<Fold>,
    pub log: Vec<(Dir, Option<u32>)>,
    undone: Vec<(Dir, Option<u32>)>,
    pub undos: u64,
    /// The position after each number of commands.
    pub history: Vec<Position>,
}

impl Model {
    pub fn new(setup: Setup) -> Model {
        let fold = Fold::start(&setup).unwrap();
        let history = vec![fold.position(setup.rules).into()];
        Model { setup, folds: vec![fold], log: vec![], undone: vec![], undos: 0, history }
    }

    pub fn apply(&mut self, action: Action) {
        match (action, self.undone.last().copied()) {
            (Action::Move(dir, ms), _) | (Action::Redo, Some((dir, ms))) => {
                let mut fold = self.folds.last().unwrap().clone();
                if fold.run_plain(&self.setup, &[dir]).is_ok() {
                    if self.undone.pop().is_some_and(|(undone, _)| undone != dir) {
                        self.undone.clear();
                    }
                    self.folds.push(fold);
                    self.log.push((dir, ms));
                }
            }
            (Action::Undo, _) if !self.log.is_empty() => {
                self.folds.pop();
                self.undone.extend(self.log.pop());
                self.undos += 1;
            }
            _ => {}
        }
        self.history.push(self.folds.last().unwrap().position(self.setup.rules).into());
    }

    #[track_caller]
    pub fn assert_is(&self, replay: &Replay) {
        let log: Vec<_> =
            replay.game.moves().iter().copied().zip(replay.ms.iter().copied()).collect();
        assert_eq!((&log, replay.undos), (&self.log, self.undos));
    }
}

/// Plays at random through the real client, and checks all that it hears.
pub struct Player {
    pub id: String,
    pub live: Live,
    pub model: Model,
    /// The highest `saved` so far.
    pub saved: u64,
    pub errors: Vec<tilefold_protocol::Code>,
    dice: Dice,
}

impl Player {
    pub async fn start(site: &Site, seed: u64) -> Player {
        let id =
            site.create(json!({"size": "8x8", "seed": seed.to_string(), "public": true})).await;
        let live = Live::play(&site.url, id.parse().unwrap(), ME.parse().unwrap());
        let model = Model::new(setup("8x8", seed));
        let mut player =
            Player { id, live, model, saved: 0, errors: vec![], dice: Dice::new(seed) };
        while !matches!(player.hear().await, Event::Message(ServerMessage::Saved { .. })) {}
        player
    }

    /// Queues up to `count` commands; `hear` sends them.
    pub fn press(&mut self, count: usize) {
        for _ in 0..count {
            let action = self.dice.action();
            if self.live.send(action).is_some() {
                self.model.apply(action);
            }
        }
    }

    pub async fn hear(&mut self) -> Event {
        let event = self.live.next().await.unwrap();
        match &event {
            Event::Message(ServerMessage::State(state)) => {
                assert!(
                    state.n >= self.saved,
                    "command {} was saved, but came back as {}",
                    self.saved,
                    state.n
                );
                assert_eq!(state.position, self.model.history[state.n as usize]);
            }
            Event::Message(ServerMessage::Frame(frame)) => {
                assert_eq!(frame.position, self.model.history[frame.n as usize]);
            }
            Event::Message(ServerMessage::Saved { n }) => self.saved = self.saved.max(*n),
            Event::Message(ServerMessage::Error(why)) => self.errors.push(why.code),
            _ => {}
        }
        event
    }

    pub async fn until(&mut self, what: &str, holds: impl Fn(&Player) -> bool) {
        let wait = async {
            while !holds(self) {
                self.hear().await;
            }
        };
        timeout(PATIENCE, wait).await.unwrap_or_else(|_| panic!("it never happened that {what}"));
    }

    pub async fn settle(&mut self) {
        self.until("every command was saved", |player| player.live.unsaved() == 0).await;
    }

    /// Waits for the rest to be saved, and compares the whole log with the model's.
    pub async fn verify(&mut self, site: &Site) {
        self.settle().await;
        let file = site.get(&format!("/api/games/{}/replay.json", self.id), ME).await;
        self.model.assert_is(&tilefold_replay::read(file.to_string().as_bytes()).unwrap());
    }
}

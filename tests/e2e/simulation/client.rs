//! A player or a watcher, running the real client's rules, checked against the model as it hears.

use std::{
    sync::Arc,
    task::{Context, Poll, Waker},
};

use futures_util::FutureExt;
use tilefold_protocol::{Action, ClientMessage, Code, Id, Join, Position, ServerMessage};
use tilefold_rules::Setup;
use tilefold_service::{Service, Session};
use tilefold_sync::{Next, Rejoiner};
use tokio::task::JoinHandle;

use crate::support::{ME, Model};

/// What is known of one game, whoever played it.
pub struct Truth {
    pub id: Id,
    pub setup: Setup,
    /// Each player's whole line of commands. Any board that anyone sees lies on one of them.
    pub lines: Vec<(Vec<Action>, Model)>,
}

impl Truth {
    fn has_position(&self, n: u64, position: &Position) -> bool {
        self.lines.iter().any(|(_, model)| model.history.get(n as usize) == Some(position))
    }

    /// The model after `commands`, which must be ones that players really sent, each once.
    pub fn model(&self, commands: &[Action]) -> Model {
        assert!(
            self.lines.iter().any(|(line, _)| line.starts_with(commands)),
            "nobody played this"
        );
        let mut model = Model::new(self.setup.clone());
        commands.iter().for_each(|&action| model.apply(action));
        model
    }
}

pub enum Link {
    Down,
    Joining(JoinHandle<tilefold_service::Result<Session>>),
    Up(Session),
}

pub struct Client {
    pub game: usize,
    pub server: usize,
    pub link: Link,
    pub rules: Rejoiner,
    pub shown: Option<Position>,
    /// Its place in `Truth::lines`, while it plays.
    line: Option<usize>,
    /// Its joins without `resume`. All but the last were given up, and may yet arrive.
    first_joins: usize,
    last_sent: Option<ClientMessage>,
}

impl Client {
    pub fn new(game: usize, player: Option<usize>) -> Client {
        let (key, client) =
            player.map(|n| (ME.parse().unwrap(), n.to_string().parse().unwrap())).unzip();
        Client {
            game,
            server: 0,
            link: Link::Down,
            rules: Rejoiner::new(Join { key, client, ..Join::default() }),
            shown: None,
            line: None,
            first_joins: 0,
            last_sent: None,
        }
    }

    pub fn plays(&self) -> bool {
        self.line.is_some()
    }

    pub fn connect(&mut self, server: usize, service: Arc<Service>, id: Id) {
        if matches!(self.link, Link::Down) {
            let join = self.rules.connect();
            self.first_joins += usize::from(!join.resume);
            (self.server, self.link) =
                (server, Link::Joining(tokio::spawn(async move { service.join(id, join).await })));
        }
    }

    /// Whatever was on its way, in either direction, is lost. A join goes on without its client.
    pub fn disconnect(&mut self) -> Link {
        self.last_sent = None;
        std::mem::replace(&mut self.link, Link::Down)
    }

    pub fn press(&mut self, truth: &mut Truth, action: Action) {
        if let Some(line) = self.line.filter(|_| self.rules.push(action).is_some()) {
            truth.lines[line].0.push(action);
            truth.lines[line].1.apply(action);
        }
    }

    pub fn send(&mut self, most: usize, repeat: bool) {
        let (Link::Up(session), true) = (&self.link, self.plays()) else { return };
        let mut batch: Vec<_> = self.last_sent.take().filter(|_| repeat).into_iter().collect();
        batch.extend(std::iter::from_fn(|| self.rules.next_to_send()).take(most));
        session.receive(&batch);
        self.last_sent = batch.pop();
    }

    pub fn hear(&mut self, truth: &mut Truth, on_disk: &[Action]) {
        if let Link::Joining(join) = &mut self.link {
            let Some(joined) = join.now_or_never() else { return };
            self.link = joined.unwrap().map_or(Link::Down, Link::Up);
        }
        let Link::Up(session) = &self.link else { return };
        let Poll::Ready(deliveries) = session.poll_take(&mut Context::from_waker(Waker::noop()))
        else {
            return;
        };
        let Some(deliveries) = deliveries else { return drop(self.disconnect()) };
        let messages: Vec<ServerMessage> = deliveries
            .iter()
            .flat_map(|d| d.texts())
            .map(|text| serde_json::from_str(text).unwrap())
            .collect();
        for (index, message) in messages.iter().enumerate() {
            // A player's state comes with its `saved`, and that of one who must watch does not.
            let seated = matches!(messages.get(index + 1), Some(ServerMessage::Saved { .. }));
            self.check(message, seated, truth, on_disk);
            if self.rules.hear(message) == Next::Rejoin {
                return drop(self.disconnect());
            }
            self.line.take_if(|_| !self.rules.plays());
        }
    }

    fn check(
        &mut self,
        message: &ServerMessage,
        seated: bool,
        truth: &mut Truth,
        on_disk: &[Action],
    ) {
        match message {
            ServerMessage::State(state) => {
                assert!(truth.has_position(state.n, &state.position));
                self.shown = Some(state.position.clone());
                // It was taken over. If it is seated, a late join of its own has taken play back.
                if !state.resumed && (!seated || self.first_joins > 1) {
                    self.line = None;
                }
                let ledger = &self.rules;
                match self.line {
                    Some(own) if seated => {
                        assert!(state.resumed, "a player who was not taken over lost its commands");
                        assert!(
                            state.n >= ledger.n() - ledger.unsaved() as u64,
                            "a saved command is lost"
                        );
                        assert_eq!(state.position, truth.lines[own].1.history[state.n as usize]);
                    }
                    None if seated => {
                        let line = on_disk[..state.n as usize].to_vec();
                        let model = truth.model(&line);
                        assert_eq!(Some(&state.position), model.history.last());
                        truth.lines.push((line, model));
                        self.line = Some(truth.lines.len() - 1);
                    }
                    _ => {}
                }
            }
            ServerMessage::Frame(frame) => {
                let before =
                    self.shown.replace(frame.position.clone()).expect("a state comes first");
                assert_eq!(
                    frame.position.ply + usize::from(frame.undo),
                    before.ply + usize::from(!frame.undo)
                );
                match self.line {
                    Some(own) => {
                        assert_eq!(frame.position, truth.lines[own].1.history[frame.n as usize])
                    }
                    None => assert!(truth.has_position(frame.n, &frame.position)),
                }
            }
            &ServerMessage::Saved { n } => {
                let line = &truth.lines[self.line.expect("only a player hears saved")].0;
                assert!(on_disk.starts_with(&line[..n as usize]), "command {n} is not on disk");
            }
            ServerMessage::Error(why) => {
                assert!(
                    matches!(why.code, Code::TakenOver | Code::Storage | Code::NotYours),
                    "{why}"
                );
            }
            _ => {}
        }
    }
}

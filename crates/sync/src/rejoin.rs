//! The rules of joining, rejoining and resending.

use std::collections::VecDeque;

use tilefold_protocol::{Action, ClientMessage, Code, Join, MAX_UNSAVED, ServerMessage};

/// One client's side of a game, across any number of connections.
///
/// ```
/// use tilefold_sync::{Next, Rejoiner};
/// use tilefold_protocol::{Action, ClientMessage, ClientName, Join, Key, ServerMessage};
///
/// let state = |resumed: bool| -> ServerMessage {
///     serde_json::from_value(serde_json::json!({
///         "t": "state", "n": 0, "resumed": resumed, "turn": 1, "size": "2x2", "cells": "1100",
///         "ply": 0, "score": 0, "won": false, "over": false, "redo": 0, "time": 0,
///         "name": "", "playing": true, "watchers": 0,
///     }))
///     .unwrap()
/// };
/// let (key, client) = (Some(Key::random()), Some(ClientName::random()));
/// let mut player = Rejoiner::new(Join { key, client, ..Join::default() });
/// assert!(!player.connect().resume);
/// assert_eq!(player.hear(&state(false)), Next::Stay);
/// player.push(Action::Undo);
/// assert_eq!(player.next_to_send(), Some(ClientMessage::Undo { n: 1 }));
///
/// // The connection is lost before the command is saved, so the next one sends it again.
/// assert!(player.connect().resume);
/// player.hear(&state(true));
/// assert_eq!(player.next_to_send(), Some(ClientMessage::Undo { n: 1 }));
/// ```
#[derive(Debug)]
pub struct Rejoiner {
    join: Join,
    /// The commands after number `saved`.
    unsaved: VecDeque<Action>,
    saved: u64,
    /// The number of the last command that the present connection has been given.
    sent: u64,
    /// Whether the present connection has had its `state`.
    joined: bool,
    /// Whether the last rejoin found that another client had played.
    displaced: bool,
}

/// What to do with the connection after a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Stay,
    /// Drop the connection with its unread messages, and connect again at once. Do not show the
    /// player this error: the rejoin will tell whether another client has really taken over.
    Rejoin,
    /// There is no game to come back to.
    Stop,
}

impl Rejoiner {
    /// `join` is the first join: with a key and a client's name to play, or without to watch.
    pub fn new(join: Join) -> Rejoiner {
        Rejoiner {
            join,
            unsaved: VecDeque::new(),
            saved: 0,
            sent: 0,
            joined: false,
            displaced: false,
        }
    }

    /// Starts a new connection, and returns its first message.
    pub fn connect(&mut self) -> Join {
        self.joined = false;
        self.join.clone()
    }

    /// False for a watcher, and once play has gone to another client for good.
    pub fn plays(&self) -> bool {
        self.join.key.is_some()
    }

    /// The number of the last command.
    pub fn n(&self) -> u64 {
        self.saved + self.unsaved.len() as u64
    }

    /// How many commands the server has yet to save.
    pub fn unsaved(&self) -> usize {
        self.unsaved.len()
    }

    pub fn is_full(&self) -> bool {
        self.unsaved.len() >= MAX_UNSAVED
    }

    /// For a client that gets its unsaved commands to the server in another way.
    pub fn forget_unsaved(&mut self) {
        self.unsaved.clear();
        self.sent = self.saved;
    }

    /// Keeps a command until it is saved, and returns its number. `None` for a client that does
    /// not play, before the first `state`, and while too many commands are unsaved.
    pub fn push(&mut self, action: Action) -> Option<u64> {
        (self.join.resume && !self.is_full()).then(|| {
            self.unsaved.push_back(action);
            self.n()
        })
    }

    /// The next command for the present connection, which counts as sent from now.
    pub fn next_to_send(&mut self) -> Option<ClientMessage> {
        let action =
            *self.unsaved.get((self.sent - self.saved) as usize).filter(|_| self.joined)?;
        self.sent += 1;
        Some(ClientMessage::command(self.sent, action))
    }

    pub fn hear(&mut self, message: &ServerMessage) -> Next {
        match message {
            ServerMessage::State(state) => self.hear_state(state.n, state.resumed, state.turn),
            &ServerMessage::Saved { n } => self.hear_saved(n),
            ServerMessage::Error(why) => return self.hear_error(why.code),
            _ => {}
        }
        Next::Stay
    }

    pub fn hear_state(&mut self, n: u64, resumed: bool, turn: u64) {
        if !resumed || !(self.saved..=self.n()).contains(&n) {
            self.unsaved.clear();
            self.saved = n;
        }
        (self.sent, self.joined) = (n, true);
        self.displaced = self.join.resume && !resumed;
        if self.plays() {
            (self.join.resume, self.join.turn) = (true, Some(turn));
        }
    }

    pub fn hear_saved(&mut self, n: u64) {
        if (self.saved..=self.sent).contains(&n) {
            self.unsaved.drain(..(n - self.saved) as usize);
            self.saved = n;
        }
    }

    pub fn hear_error(&mut self, code: Code) -> Next {
        let next = match code {
            // The takeover may be this client's own earlier join, arriving late. A rejoin finds out.
            Code::TakenOver if !self.displaced => return Next::Rejoin,
            Code::TakenOver | Code::NotYours => Next::Stay,
            Code::NotFound | Code::Damaged => Next::Stop,
            _ => return Next::Stay,
        };
        self.join = Join { key: None, client: None, resume: false, turn: None, ..self.join };
        self.forget_unsaved();
        next
    }
}

//! A player's commands, kept until they are saved.

use std::collections::VecDeque;

use tilefold_protocol::{Action, ClientMessage, MAX_UNSAVED, ServerMessage};

#[derive(Debug, Default)]
pub struct Ledger {
    /// The commands after number `saved`.
    unsaved: VecDeque<Action>,
    saved: u64,
    /// The last command that the present connection has been given.
    sent: u64,
}

impl Ledger {
    /// The number of the last command.
    pub fn n(&self) -> u64 {
        self.saved + self.unsaved.len() as u64
    }

    pub fn unsaved(&self) -> usize {
        self.unsaved.len()
    }

    /// Returns the command's number; `None` if too many are unsaved to take another.
    pub fn push(&mut self, action: Action) -> Option<u64> {
        (self.unsaved.len() < MAX_UNSAVED).then(|| {
            self.unsaved.push_back(action);
            self.n()
        })
    }

    /// The next command to send, which counts as sent from now.
    pub fn next_to_send(&mut self) -> Option<ClientMessage> {
        let action = *self.unsaved.get((self.sent - self.saved) as usize)?;
        self.sent += 1;
        Some(ClientMessage::command(self.sent, action))
    }

    pub(crate) fn drop_unsaved(&mut self) {
        self.unsaved.clear();
        self.sent = self.saved;
    }

    pub fn hear(&mut self, message: &ServerMessage) {
        match *message {
            ServerMessage::State(ref state) => {
                if !state.resumed || !(self.saved..=self.n()).contains(&state.n) {
                    self.unsaved.clear();
                    self.saved = state.n;
                }
                self.sent = state.n;
            }
            ServerMessage::Saved { n } if (self.saved..=self.sent).contains(&n) => {
                self.unsaved.drain(..(n - self.saved) as usize);
                self.saved = n;
            }
            _ => {}
        }
    }
}

//! Passing a copy's commands to the server as they are played, so that watchers see them.
//!
//! A connection carries only what is played while it lasts. Before each one, the device uploads
//! whatever waits, and it fetches the game if [`Streamer::is_stale`].

use tilefold_protocol::{ClientMessage, Code, Join, ServerMessage};

use crate::{
    copy::GameCopy,
    rejoin::{Next, Rejoiner},
};

/// Tells the states of one game apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mark {
    pub ply: usize,
    pub undos: u64,
    pub cells: String,
}

#[derive(Debug)]
pub struct Streamer {
    /// It holds the first of the copy's commands.
    rejoiner: Rejoiner,
    /// Whether the last `state` was that of the copy as it is saved.
    agrees: bool,
    /// Whether the present connection takes the copy's commands.
    is_seated: bool,
}

impl Streamer {
    pub fn new(join: Join) -> Streamer {
        Streamer { rejoiner: Rejoiner::new(join), agrees: true, is_seated: false }
    }

    /// False once play has gone to another client.
    pub fn plays(&self) -> bool {
        self.rejoiner.plays()
    }

    pub fn is_seated(&self) -> bool {
        self.is_seated
    }

    /// Whether the server's game was found to be another than the copy.
    pub fn is_stale(&self) -> bool {
        !self.agrees
    }

    /// The connection has ended. Its unsaved commands stay in the copy.
    pub fn disconnect(&mut self) {
        self.rejoiner.forget_unsaved();
        self.is_seated = false;
    }

    /// Starts a new connection, and returns its first message.
    pub fn connect(&mut self) -> Join {
        self.disconnect();
        self.agrees = true;
        self.rejoiner.connect()
    }

    /// The next command for the present connection, which counts as sent from now.
    pub fn next_to_send(&mut self, copy: &GameCopy) -> Option<ClientMessage> {
        let next = copy.commands().get(self.rejoiner.unsaved()).filter(|_| self.is_seated)?;
        self.rejoiner.push(*next)?;
        self.rejoiner.next_to_send()
    }

    pub fn hear(&mut self, copy: &mut GameCopy, message: &ServerMessage) -> Next {
        match message {
            ServerMessage::State(state) => {
                let (ply, cells) = (state.position.ply, state.position.cells.clone());
                let mark = Mark { ply, undos: state.presence.undos, cells };
                self.hear_state(copy, state.n, state.resumed, state.turn, &mark)
            }
            &ServerMessage::Saved { n } => self.hear_saved(copy, n),
            ServerMessage::Error(why) => self.hear_error(why.code),
            _ => Next::Stay,
        }
    }

    pub fn hear_state(
        &mut self,
        copy: &GameCopy,
        n: u64,
        resumed: bool,
        turn: u64,
        mark: &Mark,
    ) -> Next {
        // Only a watcher is sent a second state on one connection.
        if self.is_seated {
            return Next::Rejoin;
        }
        let (saved, position) = (copy.saved(), copy.saved().game.position());
        let cells = position.cells.to_string();
        self.agrees = *mark == Mark { ply: position.ply, undos: saved.undos, cells };
        self.rejoiner.hear_state(n, resumed, turn);
        Next::Stay
    }

    /// A join that may play gets a `saved` right after its `state`.
    pub fn hear_saved(&mut self, copy: &mut GameCopy, n: u64) -> Next {
        let before = self.rejoiner.unsaved();
        self.rejoiner.hear_saved(n);
        if !self.agrees {
            return Next::Rejoin;
        }
        self.is_seated = true;
        copy.mark_saved(before - self.rejoiner.unsaved());
        Next::Stay
    }

    pub fn hear_error(&mut self, code: Code) -> Next {
        // An upload takes the seat too, and only a rejoin tells that from another player.
        if code == Code::TakenOver && self.is_seated {
            return Next::Rejoin;
        }
        let next = self.rejoiner.hear_error(code);
        self.is_seated &= self.plays();
        next
    }
}

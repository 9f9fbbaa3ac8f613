//! Taking a page's report of a game's clock.

use tilefold_protocol::{ClockReport, Id};

use crate::{error::Result, live::Live, player::Player, rights::Act};

impl Live {
    /// Once the report is stored, the game's watchers are told, on every server.
    pub async fn report_clock(&self, id: Id, player: &Player, report: ClockReport) -> Result<()> {
        let room = self.rooms.get(id).await?;
        let update = {
            let state = room.lock();
            state.access(Some(player)).require(Act::Command)?;
            state.plan_report(report)
        };
        self.commit(update).await?;
        self.rooms.read_records(&room).await
    }
}

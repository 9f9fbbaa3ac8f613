//! A game that takes long to read holds up no other.

use std::time::Duration;

use tilefold_protocol::{
    Action, ClientMessage, FramesQuery, Id, Join, Origin, ReplayFrame, time_played,
};
use tilefold_rules::Dir;
use tilefold_service::{Service, Session};
use tilefold_store::StoredGame;
use tokio::time::sleep;

use super::{
    cases::{heard, play_as},
    world::*,
};
use crate::support::*;

const A_WHILE: Duration = Duration::from_millis(200);

/// Its last move is taken back by command 1, made again by command 2, and so on.
async fn stored_game(service: &Service, moves: usize) -> Id {
    let ms = (0..moves as u32).map(|n| Some(n % 500)).collect();
    let game = long_replay(moves).game;
    let stored = StoredGame::new(Id::random(), owner(), Origin::Standard, game, ms);
    service.live.store.commit(vec![stored.write_whole().into()]).await.unwrap();
    stored.id
}

async fn press(player: &Session, n: u64) {
    player.receive(&[ClientMessage::command(n, [Action::Redo, Action::Undo][n as usize % 2])]);
    sleep(A_WHILE).await;
}

#[test]
fn others_are_saved_while_a_game_whose_write_was_refused_is_read_again() {
    simulated(async {
        let (disk, [service]) = services();
        let (slow, other) = (stored_game(&service, 9).await, stored_game(&service, 9).await);
        let refused = service.join(slow, play_as("a")).await.unwrap();
        let player = service.join(other, play_as("a")).await.unwrap();
        service.live.store.fence(slow).await.unwrap();
        disk.lock().held = Some(slow);
        for n in 1..=2 {
            press(&refused, n).await;
            press(&player, n).await;
            assert_has(heard(&player), &format!(r#"{{"t":"saved","n":{n}}}"#));
        }
        disk.lock().held = None;
        sleep(A_WHILE).await;
        let told = heard(&refused);
        assert!(!told.contains(r#""saved","n":1"#) && !told.contains(r#""saved","n":2"#), "{told}");
        assert_has(told, "rejoin and resend");
        let again = service.join(slow, play_as("a")).await.unwrap();
        press(&again, 1).await;
        assert_has(heard(&again), r#"{"t":"saved","n":1}"#);
    });
}

#[test]
fn others_are_followed_while_a_game_is_read_again_and_it_is_read_only_once() {
    simulated(async {
        let (disk, [here, there]) = services();
        let (slow, other) = (stored_game(&there, 9).await, stored_game(&there, 9).await);
        let open = async |id| {
            let player = there.join(id, play_as("a")).await.unwrap();
            (player, here.join(id, Join::default()).await.unwrap())
        };
        let ((slow_player, slow_watcher), (player, watcher)) =
            (open(slow).await, open(other).await);
        assert_has(here.live.metrics.text(), "tilefold_loads_total 2\n");
        disk.lock().held = Some(slow);
        disk.lock().gaps = true;
        press(&slow_player, 1).await;
        disk.lock().gaps = false;
        for n in 1..=3 {
            press(&slow_player, n + 1).await;
            press(&player, n).await;
            assert_has(heard(&watcher), &format!(r#""frame","n":{n}"#));
        }
        disk.lock().held = None;
        sleep(A_WHILE).await;
        let told = heard(&slow_watcher);
        assert_has(&told, r#""state","n":1"#);
        (2..=4).for_each(|n| assert_has(&told, &format!(r#""frame","n":{n}"#)));
        assert_has(here.live.metrics.text(), "tilefold_loads_total 3\n");
    });
}

#[test]
fn a_game_that_is_read_in_steps_gives_what_its_whole_log_does() {
    simulated(async {
        let (disk, [here, there]) = services();
        let id = stored_game(&there, 20 * 1024 + 3).await;
        let _watcher = here.join(id, Join::default()).await.unwrap();
        let player = there.join(id, play_as("a")).await.unwrap();
        let moves = Dir::ALL.repeat(5).into_iter().map(|dir| Action::Move(dir, Some(7777)));
        let commands = (1..).zip([Action::Undo; 6].into_iter().chain(moves));
        player.receive(&Vec::from_iter(commands.map(|(n, it)| ClientMessage::command(n, it))));
        player.saved().await;
        let StoredGame { game, log, .. } = disk.lock().games[&id].decode().unwrap();
        let (end, ms) = (game.ply(), log.ms);
        assert!(end > 20 * 1024 && ms[20 * 1024 - 1] == Some(7777));
        for service in [here, there] {
            let replay = service.games.replay(id, Some(&me())).await.unwrap();
            assert!(replay.game == game && replay.ms == ms);
            let frames =
                service.live.frames(id, FramesQuery { from: end - 1, count: 9 }).await.unwrap();
            assert_eq!(frames, Vec::from_iter(ReplayFrame::walk(&game, &ms, end - 1)));
            let plies = (0..=512).map(|step| end * step / 512);
            assert!(
                service.live.storyboard(id).await.unwrap() == ReplayFrame::pick(&game, &ms, plies)
            );
            let splits = service.live.timeline(id).await.unwrap().splits;
            let expected = game.splits().into_iter().map(|it| (it.ply, time_played(&ms[..it.ply])));
            assert!(splits.iter().map(|it| (it.ply, it.time)).eq(expected), "{splits:?}");
        }
    });
}

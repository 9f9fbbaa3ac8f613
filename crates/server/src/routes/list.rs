//! Every route of the API. One that is added here is in `openapi.json` too.

use std::sync::Arc;

use axum::{Router, routing};

use super::{
    analysis, boards, clips, coach, copies, devices, games, key, leaderboards, library, links,
    notes, operations, player, races, replays, study,
};
use crate::{app::App, socket};

/// A row has a method, a path, a handler and a summary, and then what the handler's signature does
/// not tell of it.
macro_rules! routes {
    ($($method:ident $path:literal $handler:path, $summary:literal $(, $more:expr)?;)*) => {
        pub fn routes() -> Router<Arc<App>> {
            Router::new()$(.route($path, routing::$method($handler)))*
        }

        #[cfg(test)]
        fn described() -> aide::axum::ApiRouter<Arc<App>> {
            use aide::axum::{
                ApiRouter,
                routing::{
                    delete_with as delete, get_with as get, patch_with as patch, post_with as post,
                    put_with as put,
                },
            };
            use axum::Json;
            use tilefold_protocol::{DeviceCopy, MoveNote, NoteConflict};
            use serde_json::Value;
            use tilefold_coach::Analysis;

            use super::openapi::{gives, gives_nothing, takes_file, takes_json_or_picture, websocket};

            ApiRouter::new()
                $(.api_route($path, $method($handler, |it| it.summary($summary)$(.with($more))?)))*
        }
    };
}

routes! {
    get "/api/games" player::list, "List my games";
    post "/api/games" games::create, "Make a game";
    get "/api/games/{id}" games::read, "Read a game";
    patch "/api/games/{id}" games::edit, "Change a game's name or title, or who may find it";
    delete "/api/games/{id}" games::delete, "Delete a game";
    get "/api/games/{id}/live" socket::game::upgrade, "Play or watch",
        websocket("`ClientMessage` and `ServerMessage`");
    get "/api/games/{id}/log" copies::log, "Read a game with its log";
    put "/api/games/{id}/copy" copies::receive, "Send what a device has played",
        |it| it.input::<Json<DeviceCopy>>();
    put "/api/games/{id}/clock" games::report_clock, "Start or stop a game's clock";
    post "/api/games/{id}/undelete" games::undelete, "Undo a deletion";
    post "/api/games/{id}/forks" games::fork, "Play on from a move";
    post "/api/games/{id}/hint" coach::hint, "Take a hint";
    get "/api/games/{id}/standing" games::rank, "Rank a game";
    post "/api/advice" coach::advice, "Get a hint for any board";
    post "/api/advice/lines" coach::lines, "Show how a move goes wrong, and the better one";
    post "/api/bots" coach::bot, "Start a bot";
    get "/api/lobby" games::lobby, "List public games";
    get "/api/channels/{id}" games::channel, "Find a player's game";
    get "/api/channels/{id}/live" socket::channel::upgrade, "Follow a player",
        websocket("`ChannelMessage`");

    get "/api/games/{id}/frames" replays::frames, "Read positions";
    get "/api/games/{id}/storyboard" replays::storyboard, "Read evenly spaced positions";
    get "/api/games/{id}/timeline" replays::timeline, "Read splits";
    get "/api/games/{id}/line" replays::line, "Try other moves";
    get "/api/games/{id}/notes" notes::list, "Read notes and bookmarks";
    put "/api/games/{id}/notes/{ply}" notes::edit, "Change a note",
        |it| it.response::<200, Json<MoveNote>>().response::<409, Json<NoteConflict>>();
    post "/api/games/{id}/analysis" analysis::analyse, "Grade each move",
        gives::<tilefold_study::AnalysisLine>("application/x-ndjson");
    get "/api/games/{id}/habit" analysis::habit, "Name a habit that a lost game shows";
    get "/api/games/{id}/analysis/stored" analysis::stored, "Read the stored analysis",
        gives::<Analysis>("application/json");
    get "/api/games/{id}/replay.{extension}" replays::export, "Export a game", gives::<Value>("*/*");
    post "/api/replays" library::import, "Import a replay", takes_file;
    post "/api/replays/preview" library::preview, "Look into a replay", takes_file;
    post "/api/archives" library::archive, "Export several games", gives::<Value>("application/zip");

    get "/api/games/{id}/exports" clips::exports, "Read what can be exported";
    get "/api/games/{id}/plan.{extension}" clips::plan, "Plan a clip";
    get "/api/games/{id}/card.png" links::game_card, "Draw a game's summary",
        gives::<Value>("image/png");
    get "/api/races/{id}/card.png" links::race_card, "Draw a race's summary",
        gives::<Value>("image/png");

    get "/api/races" races::list, "List my races";
    post "/api/races" races::create, "Make a race";
    get "/api/races/{id}" races::read, "Read a race";
    delete "/api/races/{id}" races::delete, "Delete a race that no other person has entered";
    get "/api/races/{id}/live" socket::race::upgrade, "Watch a race",
        websocket("`RaceClientMessage` and `RaceMessage`");
    get "/api/races/{id}/pace" races::pace, "Read the scores to beat";
    post "/api/races/{id}/entries" races::enter, "Enter a race";
    delete "/api/races/{id}/entries/{entrant}" races::remove, "Remove an entrant";
    post "/api/races/{id}/resign" races::resign, "End my attempt";
    post "/api/races/{id}/bots" races::bot, "Add a bot";
    post "/api/races/{id}/start" races::start, "Start a live race";
    post "/api/races/{id}/finish" races::finish, "End a race early";
    post "/api/races/{id}/rematch" races::rematch, "Race again";
    get "/api/daily" races::daily, "Read a day's race";
    get "/api/listed-races" races::listed, "List the races that anyone may find";

    get "/api/leaderboard" leaderboards::read, "Read a leaderboard";
    get "/api/leaderboard/games/{id}" leaderboards::placings, "Read a ranked game's places";
    delete "/api/leaderboard/games/{id}" leaderboards::take_off, "Take a game off the leaderboards";
    delete "/api/leaderboard/players/{player}" leaderboards::bar, "Keep a player off the leaderboards";
    put "/api/leaderboard/players/{player}" leaderboards::readmit, "Let a player back on the leaderboards";
    get "/api/players/{player}" leaderboards::player, "Read a player's page";
    put "/api/me/name" leaderboards::rename, "Change my name";

    post "/api/boards" boards::read, "Read a typed board, or a picture of one",
        takes_json_or_picture::<tilefold_protocol::TypedBoard>;
    post "/api/moves" study::play, "Make a move on any board";
    get "/api/drills" study::drills, "List the drills that I tried";
    post "/api/drills/moves" study::play_drill, "Move in a drill";
    post "/api/drills/advice" coach::drill_advice, "Get a hint by a drill's own goal";
    post "/api/drills/coach" study::coach_rate, "Let the coach try";
    post "/api/drills/attempts" study::count_attempt, "Count an attempt at a drill";
    delete "/api/drills/{id}" study::forget_drill, "Forget my attempts at a drill";
    get "/api/puzzles" study::puzzles, "Read my next puzzle";
    post "/api/puzzles/{id}/answers" study::answer_puzzle, "Answer a puzzle";

    get "/api/me" player::me, "Read what is known of my key";
    get "/api/me/game" player::game, "Read the game that I left";
    get "/api/me/deleted" games::deleted, "List my games that can be brought back";
    get "/api/me/devices" devices::list, "List my devices";
    delete "/api/me/devices/{id}" devices::remove, "Remove a device";
    post "/api/me/pairings" devices::create_pairing, "Make a code for a new device";
    get "/api/pairings/{code}" devices::read_pairing, "Read whose a code is";
    post "/api/pairings/{code}" devices::pair, "Join the player of a code";
    delete "/api/pairings/{code}" devices::withdraw_pairing, "End a code of mine";
    post "/api/me/channel" player::new_channel, "Replace my follow link";
    get "/api/stats" player::bests, "Read my bests";
    get "/api/stats/races" player::race_bests, "Read my bests in races";
    get "/api/progress" library::progress, "Read my progress";
    put "/api/share" player::share, "Share on the local network";
    get "/api/key" key::recall, "Read my key from its cookie";
    put "/api/key" key::keep, "Keep my key in a cookie", gives_nothing;
    get "/api/qr" player::qr, "Draw a QR code", gives::<String>("image/svg+xml");

    get "/api/backup" operations::backup, "Back up", gives::<Value>("*/*");
    delete "/api/repair" operations::dismiss_repair, "Dismiss a repair";
    get "/api/openapi.json" operations::description, "Read this description",
        gives::<Value>("application/json");
    get "/healthz" operations::health, "Check that the server runs";
    get "/metrics" operations::metrics, "Read the metrics", gives::<String>(operations::METRICS_TYPE);
}

#[cfg(test)]
mod tests {
    use std::{env, fs, path::Path};

    use super::described;
    use crate::routes::{openapi::describe, operations::DESCRIPTION};

    #[test]
    fn the_description_is_that_of_the_routes() {
        let text = serde_json::to_string_pretty(&describe(described)).unwrap() + "\n";
        if env::var_os("TILEFOLD_UPDATE").is_some() {
            return fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("openapi.json"), text)
                .unwrap();
        }
        assert!(
            text == DESCRIPTION,
            "run `TILEFOLD_UPDATE=1 cargo test -p tilefold-server description`"
        );
    }
}

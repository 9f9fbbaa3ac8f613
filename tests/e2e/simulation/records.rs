//! Every kind of record against a plain model. Each action is asked for twice at once, of one service
//! or of two, while the store fails. Whoever got no answer then asks again, as a page does.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use serde_json::from_value;
use tilefold_protocol::{
    Code, GameEdit, Id, ListQuery, NewEntry, NewGame, NewRace, NoteEdit, Page, PuzzleAnswer,
};
use tilefold_service::{Config, NamedKey, NoteOutcome, Player, Result, Service, device_id};
use tilefold_store::Parent;

use super::{disk::Disk, world::*};
use crate::support::{Dice, json};

const STEPS: usize = 40;

#[derive(Debug, Clone, Default, PartialEq)]
struct Written {
    title: String,
    is_shared: bool,
    text: String,
    bookmark: bool,
}

#[derive(Default)]
struct Model {
    games: BTreeMap<Id, Written>,
    deleted: BTreeMap<Id, Written>,
    attempts: u64,
    puzzle_round: u32,
    link: Option<Id>,
    withdrawn: Vec<Id>,
    races: Vec<Id>,
    /// The numbers of the keys that are paired with mine, and of all that have been tried.
    paired: Vec<usize>,
    keys: usize,
}

struct World {
    dice: Dice,
    faults: u64,
    disk: Arc<Mutex<Disk>>,
    config: Config,
    services: [Arc<Service>; 2],
    model: Model,
    /// It is never deleted, since the puzzle is from it.
    first_game: Id,
}

fn named(player: &Player) -> NamedKey<'static> {
    NamedKey { key: player.key, name: "" }
}

fn is_unanswered<T>(result: &Result<T>) -> bool {
    result.as_ref().is_err_and(|why| why.code == Code::Storage)
}

impl World {
    async fn new(seed: u64) -> World {
        let (mut dice, disk) = (Dice::new(seed), Disk::new(!seed, 0));
        let config = Config { quota_bytes: Some(1 << 20), ..config(seed) };
        let first = start(&disk, &config);
        let second = if dice.below(3) == 0 { first.clone() } else { start(&disk, &config) };
        let first_game = first.games.create(&me(), NewGame::default()).await.unwrap().id;
        let mistake = json!({
            "ply": 1, "cells": "1100000000000000", "size": "4x4", "rules": "classic", "played": "D",
            "best": "L", "cost": 0.5, "lead": 0.5, "chances": {}, "costs": {}, "goal": "survive",
            "horizon": 20, "exact": false,
        });
        first.puzzles.add(first_game, &me(), vec![from_value(mistake).unwrap()]).await.unwrap();
        let model = Model { games: [(first_game, Written::default())].into(), ..Model::default() };
        let faults = [0, 0, 2, 5][dice.below(4) as usize];
        World { dice, faults, disk, config, services: [first, second], model, first_game }
    }

    async fn me(&self) -> Player {
        self.services[0].players.of_key(owner()).await.unwrap()
    }

    /// Runs `action(service, 0)` and `action(service, 1)` at once, while the store fails.
    async fn at_once<T>(
        &self,
        action: &impl AsyncFn(&Service, usize) -> Result<T>,
    ) -> [Result<T>; 2] {
        self.disk.lock().faults = self.faults;
        let results = tokio::join!(action(&self.services[0], 0), action(&self.services[1], 1));
        self.disk.lock().faults = 0;
        // A commit that was given up on may still be under way.
        if is_unanswered(&results.0) || is_unanswered(&results.1) {
            tokio::time::sleep(std::time::Duration::from_secs(40)).await;
        }
        results.into()
    }

    /// The same, and then each that got no answer asks again.
    async fn twice<T>(&self, action: impl AsyncFn(&Service, usize) -> Result<T>) -> [Result<T>; 2] {
        let mut results = self.at_once(&action).await;
        for (which, result) in results.iter_mut().enumerate() {
            if is_unanswered(result) {
                *result = action(&self.services[which], which).await;
            }
        }
        results
    }

    fn pick(&mut self, ids: Vec<Id>) -> Option<Id> {
        ids.get(self.dice.below(ids.len().max(1) as u64) as usize).copied()
    }

    async fn step(&mut self, step: usize) {
        let (me, text) = (&self.me().await, format!("text {step}"));
        let id = self.pick(self.model.games.keys().copied().collect()).unwrap();
        match self.dice.below(12) {
            0 => {
                let game = self.services[1].games.create(me, NewGame::default()).await.unwrap();
                self.model.games.insert(game.id, Written::default());
            }
            1 => self.edit_text_and_bookmark(me, id, text).await,
            2 => self.overwrite_one_version(me, id, text).await,
            3 => self.edit_title_and_sharing(me, id, text).await,
            4 if id != self.first_game => self.delete_beside_a_note(me, id, text).await,
            4 | 5 => self.undelete(me).await,
            6 => self.attempt_a_drill(me).await,
            7 => self.answer_a_puzzle(me).await,
            8 => self.replace_the_link(me).await,
            9 => self.race_again(me).await,
            10 => self.pair_or_remove(me).await,
            _ => {
                self.services[1].live.stop().await;
                let restarted = start(&self.disk, &self.config);
                if Arc::ptr_eq(&self.services[0], &self.services[1]) {
                    self.services[0] = restarted.clone();
                }
                self.services[1] = restarted;
            }
        }
    }

    async fn edit_text_and_bookmark(&mut self, me: &Player, id: Id, text: String) {
        let bookmark = !self.model.games[&id].bookmark;
        let edits = [json!({"text": text}), json!({"bookmark": bookmark})];
        let edit = async |it: &Service, n: usize| {
            it.notes.edit(id, me, 0, from_value(edits[n].clone()).unwrap()).await
        };
        assert!(self.twice(edit).await.iter().all(|it| matches!(it, Ok(NoteOutcome::Saved(_)))));
        let written = self.model.games.get_mut(&id).unwrap();
        (written.text, written.bookmark) = (text, bookmark);
    }

    async fn overwrite_one_version(&mut self, me: &Player, id: Id, text: String) {
        let notes = self.services[0].notes.list(id, Some(me)).await.unwrap();
        let version = Some(notes.first().map_or(0, |note| note.version));
        let edit = async |it: &Service, n: usize| {
            let text = Some(format!("{text} {n}"));
            it.notes.edit(id, me, 0, NoteEdit { text, version, ..NoteEdit::default() }).await
        };
        let outcomes = self.twice(edit).await.map(Result::unwrap);
        let saved = outcomes.iter().filter(|it| matches!(it, NoteOutcome::Saved(_))).count();
        // One whose answer was lost hears of its own edit as a conflict.
        assert!(saved == 1 || (saved == 0 && self.faults > 0));
        let [first, second] =
            outcomes.map(|(NoteOutcome::Saved(it) | NoteOutcome::Conflict(it))| it);
        assert!(first == second && first.text.starts_with(&text));
        self.model.games.get_mut(&id).unwrap().text = first.text;
    }

    async fn edit_title_and_sharing(&mut self, me: &Player, id: Id, title: String) {
        let is_shared = !self.model.games[&id].is_shared;
        let edits = [json!({"title": title}), json!({"share_notes": is_shared})];
        let edit = async |it: &Service, n: usize| {
            it.games.edit(id, me, from_value::<GameEdit>(edits[n].clone()).unwrap()).await
        };
        assert!(self.twice(edit).await.iter().all(Result::is_ok));
        let written = self.model.games.get_mut(&id).unwrap();
        (written.title, written.is_shared) = (title, is_shared);
    }

    /// Either both delete, or one writes a note meanwhile.
    async fn delete_beside_a_note(&mut self, me: &Player, id: Id, text: String) {
        let writes_note = self.dice.below(2) == 0;
        let action = async |it: &Service, n: usize| match n == 1 && writes_note {
            true => {
                let edit = NoteEdit { text: Some(text.clone()), ..NoteEdit::default() };
                it.notes.edit(id, me, 0, edit).await.map(drop)
            }
            false => it.trash.delete(id, me, true).await,
        };
        let [deleted, second] = self.twice(action).await;
        deleted.unwrap();
        assert!(writes_note || second.is_ok());
        let mut written = self.model.games.remove(&id).unwrap();
        assert!(self.disk.lock().records.keys().all(|(parent, _)| *parent != Parent::Game(id)));
        // A note whose answer was lost may have been written all the same.
        let is_in_copy = self.disk.lock().records.values().flat_map(|it| &it.value).any(|value| {
            value
                .windows(text.len() + 1)
                .any(|part| part == [&[text.len() as u8], text.as_bytes()].concat())
        });
        if writes_note && (second.is_ok() || (self.faults > 0 && is_in_copy)) {
            written.text = text;
        }
        self.model.deleted.insert(id, written);
    }

    async fn undelete(&mut self, me: &Player) {
        let Some(id) = self.pick(self.model.deleted.keys().copied().collect()) else { return };
        let games = self.twice(async |it: &Service, _| it.trash.undelete(id, me).await).await;
        assert_eq!(games.map(|game| game.unwrap().id), [id, id]);
        self.model.games.extend(self.model.deleted.remove_entry(&id));
    }

    async fn attempt_a_drill(&mut self, me: &Player) {
        let attempt =
            json!({"drill": {"cells": "1100000000000000", "goal": {"moves": 9}}, "success": true});
        let count = async |it: &Service, _| {
            it.drills.count_attempt(me, from_value(attempt.clone()).unwrap()).await
        };
        let answered = self.at_once(&count).await.iter().filter(|it| it.is_ok()).count() as u64;
        let drills = self.services[0].drills.list(me).await.unwrap().drills;
        let counted = drills.first().map_or(0, |drill| drill.rate.attempts) - self.model.attempts;
        assert!((answered..=2).contains(&counted) && (answered == 2 || self.faults > 0));
        self.model.attempts += counted;
    }

    /// A wrong answer, so that the puzzle comes back.
    async fn answer_a_puzzle(&mut self, me: &Player) {
        let (id, round) = (Id::of(b"classic 4x4 1100000000000000"), self.model.puzzle_round);
        let answer = async |it: &Service, _| {
            it.puzzles.answer(me, id, PuzzleAnswer { round, dir: None }).await
        };
        assert!(self.twice(answer).await.iter().all(Result::is_ok));
        self.model.puzzle_round += 1;
    }

    async fn replace_the_link(&mut self, me: &Player) {
        let old = self.services[0].follow_links.link_of(me).await.unwrap();
        let links =
            self.twice(async |it: &Service, _| it.follow_links.replace_link(me).await).await;
        let (links, now) =
            (links.map(Result::unwrap), self.services[1].follow_links.link_of(me).await);
        self.model.link = now.ok().filter(|link| links.contains(link));
        assert!(self.model.link.is_some());
        let withdrawn =
            links.into_iter().chain([old]).filter(|&link| Some(link) != self.model.link);
        self.model.withdrawn.extend(withdrawn);
    }

    async fn race_again(&mut self, me: &Player) {
        let races = &self.services[0].races;
        let first = races.create(me, NewRace::default()).await.unwrap().id;
        races.finish(first, me).await.unwrap();
        let again = async |it: &Service, _| it.races.rematch(first, me, async { Ok(()) }).await;
        let [one, two] = self.twice(again).await.map(Result::unwrap);
        assert!(one.0.id == two.0.id && !(one.1 && two.1));
        // The host deletes the rematch just as someone enters it.
        let (next, guest) = (one.0.id, other(1000));
        let action = async |it: &Service, n| match n {
            0 => it.races.delete(next, me).await,
            _ => it.races.enter(next, &guest, NewEntry::default()).await.map(drop),
        };
        let [deleted, entered] = self.twice(action).await;
        let race = self.services[1].races.get(next, None, Page::FIRST).await;
        assert_eq!(race.as_ref().ok().map(|race| race.entrants), entered.ok().map(|()| 1));
        assert!(deleted.is_err() || race.is_err());
        self.model.races.extend([first].into_iter().chain(race.map(|race| race.id)));
    }

    async fn pair_or_remove(&mut self, me: &Player) {
        if let Some(number) = self.model.paired.pop_if(|_| self.dice.below(3) == 0) {
            let id = device_id(other(number).key);
            let _ = self
                .twice(async |it: &Service, _| it.players.remove_device(me.key, id).await)
                .await;
            return;
        }
        let (code, _) = self.services[0].pairings.create(named(me)).await.unwrap();
        let first = self.model.keys;
        let redeem = async |it: &Service, n: usize| {
            it.pairings.redeem(code.as_str(), named(&other(first + n))).await
        };
        let results = self.twice(redeem).await;
        let mut joined = Vec::new();
        for (n, result) in results.iter().enumerate() {
            let player = self.services[n].players.of_key(other(first + n).key).await.unwrap();
            assert!(result.is_err() || player.id == me.id);
            joined.extend((player.id == me.id).then_some(first + n));
        }
        assert_eq!(joined.len(), 1, "a code works once");
        self.model.keys += 2;
        self.model.paired.extend(joined);
    }

    async fn check(&self, service: &Service) {
        let (me, model) = (&self.me().await, &self.model);
        let mut games = BTreeMap::new();
        for game in service.library.list(me, ListQuery::default()).await.unwrap().games {
            let note = service.notes.list(game.id, Some(me)).await.unwrap().pop();
            let (text, bookmark) = note.map(|it| (it.text, it.bookmark)).unwrap_or_default();
            let public = service.games.export(game.id, None).await.unwrap();
            assert!(game.share_notes || (public.title.is_empty() && public.notes.is_empty()));
            games.insert(
                game.id,
                Written { title: game.title, is_shared: game.share_notes, text, bookmark },
            );
        }
        assert_eq!(games, model.games);
        let deleted = service.trash.list(me).await.unwrap().games;
        let deleted =
            BTreeMap::from_iter(deleted.into_iter().map(|it| (it.game.id, it.game.title)));
        assert!(deleted.iter().eq(model.deleted.iter().map(|(id, it)| (id, &it.title))));

        let drills = service.drills.list(me).await.unwrap().drills;
        assert_eq!(drills.iter().map(|it| it.rate.attempts).sum::<u64>(), model.attempts);
        let queue = service.puzzles.queue(me).await.unwrap();
        assert!(
            queue.due + queue.waiting == 1
                && queue.next.is_none_or(|it| it.round == model.puzzle_round)
        );

        let link = service.follow_links.link_of(me).await.unwrap();
        assert_eq!(link, model.link.unwrap_or(me.id.channel()));
        service.follow_links.game_of_link(link).await.unwrap();
        for &old in &model.withdrawn {
            assert_eq!(
                service.follow_links.game_of_link(old).await.unwrap_err().code,
                Code::NotFound
            );
        }
        assert_eq!(service.races.list(me, Page::FIRST).await.unwrap().total, model.races.len());

        assert_eq!(
            service.players.devices(named(me)).await.unwrap().devices.len(),
            1 + model.paired.len()
        );
        for number in 0..model.keys {
            let player = service.players.of_key(other(number).key).await.unwrap();
            assert_eq!(player.owns(me.id), model.paired.contains(&number));
        }
    }
}

/// Returns how often the store failed.
async fn run(seed: u64) -> u64 {
    let mut world = World::new(seed).await;
    for step in 0..STEPS {
        world.step(step).await;
        world.check(&world.services[step % 2]).await;
    }
    world.check(&start(&world.disk, &world.config)).await;
    world.disk.lock().failures
}

#[test]
fn every_record_agrees_with_the_model_when_each_action_comes_twice_at_once() {
    let failures = for_each_seed(60, run);
    println!("{} seeds: {} store faults", failures.len(), failures.iter().sum::<u64>());
    assert!(failures.len() == 1 || failures.iter().sum::<u64>() > failures.len() as u64);
}

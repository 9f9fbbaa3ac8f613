//! A game's analysis, kept beside it: compressed JSON, cut into numbered attachments. It is only a
//! cache. One that is damaged, or is of other moves or another coach, counts as missing.

use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use tilefold_protocol::{Id, Owner};
use tilefold_rules::Game;
use tilefold_store::{Attachment, Edit, Parent, seal, unseal};

use crate::{Result, Service, offload, rights::Act};

const NAME: &str = "analysis";

/// Far more than the longest game that a server analyses.
const MAX_JSON_BYTES: usize = 64 << 20;

/// What is stored under [`NAME`]: the coach's version, the game's fingerprint, and the bytes in the
/// parts. The order is the format.
type Label = (u32, Fingerprint, usize);
type Fingerprint = (usize, u32);

fn fingerprint(game: &Game) -> Fingerprint {
    let moves: Vec<u8> = game.moves()[..game.ply()].iter().map(|&dir| dir as u8).collect();
    (game.ply(), crc32fast::hash(&moves))
}

fn part_name(number: usize) -> Vec<u8> {
    format!("{NAME} {number:05}").into()
}

fn parts(bytes: usize) -> usize {
    bytes.div_ceil(Attachment::MAX_VALUE_BYTES)
}

impl Service {
    /// The JSON that [`Service::keep_analysis`] was given for the game as it stands.
    pub async fn stored_analysis(
        &self,
        id: Id,
        viewer: Option<Owner>,
        coach: u32,
    ) -> Result<Option<Vec<u8>>> {
        let room = self.room(id).await?;
        room.lock().access(viewer).require(Act::Analyse)?;
        let is_current = |(its_coach, of, _): &Label| {
            let game = &room.lock().stored.game;
            *its_coach == coach && of.0 == game.ply() && *of == fingerprint(game)
        };
        let Some((_, (moves, _), bytes)) = self.analysis_label(id).await?.filter(is_current) else {
            return Ok(None);
        };
        let parts = self.store.attachments(Parent::Game(id), part_name(0), parts(bytes)).await;
        let parts = parts.map_err(|why| self.refusal(why))?;
        let packed: Vec<u8> = parts.iter().flat_map(Attachment::value).copied().collect();
        let unpack = move || decompress_to_vec_zlib_with_limit(&packed, MAX_JSON_BYTES).ok();
        Ok(offload(100 * moves, unpack).await)
    }

    /// Replaces the game's stored analysis. It takes long, so call it off the async threads.
    pub async fn keep_analysis(
        &self,
        id: Id,
        owner: Owner,
        game: &Game,
        coach: u32,
        json: &[u8],
    ) -> Result<()> {
        let packed = compress_to_vec_zlib(json, 6);
        self.room(id).await?.lock().access(Some(owner)).require(Act::Edit)?;
        let before = self.analysis_label(id).await?.map_or(0, |(_, _, bytes)| bytes);
        self.charge(owner, packed.len() as i64 - before as i64).await?;
        let label: Label = (coach, fingerprint(game), packed.len());
        let values = packed.chunks(Attachment::MAX_VALUE_BYTES).enumerate();
        let values = values.map(|(number, part)| (part_name(number), part.to_vec()));
        let mut edits: Vec<Edit> = (parts(packed.len())..parts(before))
            .map(|number| Edit::Remove(Parent::Game(id), part_name(number)))
            .collect();
        for (name, value) in values.chain([(NAME.into(), seal(&label))]) {
            let attachment = Attachment::new(name, value).map_err(|why| self.refusal(why))?;
            edits.push(Edit::Put(Parent::Game(id), attachment));
        }
        self.saver.write(edits).await.map(drop)
    }

    async fn analysis_label(&self, id: Id) -> Result<Option<Label>> {
        let label = self.store.attachment(Parent::Game(id), NAME.as_bytes()).await;
        Ok(label.map_err(|why| self.refusal(why))?.and_then(|bytes| unseal(&bytes)))
    }
}

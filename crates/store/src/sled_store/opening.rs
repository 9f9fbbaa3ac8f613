//! Opening the data folder's database, whatever state it was left in.
//!
//! | The database | Then |
//! |---|---|
//! | Has the checksum that a clean stop noted | It is opened; a copy first, unless it is large. |
//! | Was not stopped cleanly | A copy is read through, and must have the last commit. |
//! | Has changed since a clean stop | A copy is read through, and must have later commits. |
//! | Fails its test | It is set aside, and a new one is built. |
//!
//! In each case its [tally](super::tally) must add up.
//!
//! If the folder cannot be written, the copy or the new database is served read-only.

use std::{fs, io, path::Path};

use tilefold_protocol::Repair;

use super::{
    auto_backup::BackupFile,
    fault::{Attempt, Fault, guarded},
    folder::{self, DATABASE, LockedFolder},
    identity::Identity,
    mark::{self, Mark, MarkFile},
    migration::migrate,
    rebuild::rebuild,
    scratch::{self, Scratch},
    tree::{Tree, is_released},
};

pub const REPORT: &str = "repair.json";

/// A whole database that is about to take the place of [`DATABASE`].
const SUCCESSOR: &str = "games.new";

/// Damage that came about while the database was open is within the checksum of its clean stop. So
/// up to this size, where it costs little, a copy is opened first even then.
const COPY_FIRST_BYTES: u64 = 64 << 20;

pub struct Opened {
    pub tree: Tree,
    pub access: Access,
    pub identity: Identity,
    pub repair: Option<Repair>,
}

pub enum Access {
    Writable(MarkFile),
    ReadOnly { why: String, _scratch: Scratch },
}

/// A sound database in a scratch folder: a copy or, with a repair, a new one.
struct Candidate {
    tree: Tree,
    repair: Option<Repair>,
    scratch: Scratch,
}

/// What the files beside the database say of it.
struct Evidence {
    /// The last commit that is known to have been made.
    commit: u64,
    /// Whether the database is as a clean stop left it; `None` if there was no clean stop.
    unchanged: Option<bool>,
    identity: Identity,
    /// The database's own backups, the newest first.
    backups: Vec<BackupFile>,
}

pub fn open(folder: &LockedFolder) -> Attempt<Opened> {
    scratch::clear(folder);
    // Renaming takes no room, so this works on a full disk too.
    let installed = install_successor(folder);
    let why = match installed.and_then(|()| folder.check_room()).map_err(Fault::System) {
        // Damage that shows only as the original opens has spoilt the mark, so a second try repairs.
        Ok(()) => match open_writable(folder).or_else(|fault| match fault {
            Fault::Damage(_) => open_writable(folder),
            Fault::System(_) => Err(fault),
        }) {
            Err(Fault::System(error)) if lacks_room(&error) => error.to_string(),
            opened => return opened,
        },
        Err(why) => why.to_string(),
    };
    let evidence = evidence(folder)?;
    let Candidate { tree, repair, scratch } = candidate(folder, &evidence, None)?;
    scratch.unlink();
    let repair = repair.or_else(|| read_report(&folder.path));
    let access = Access::ReadOnly { why, _scratch: scratch };
    Ok(Opened { tree, access, identity: evidence.identity, repair })
}

fn lacks_room(error: &io::Error) -> bool {
    use io::ErrorKind::*;
    matches!(
        error.kind(),
        StorageFull | QuotaExceeded | FileTooLarge | ReadOnlyFilesystem | PermissionDenied
    )
}

fn evidence(folder: &LockedFolder) -> io::Result<Evidence> {
    let (mark, identity) = (Mark::read(folder), Identity::read(folder)?);
    let backups = identity.backups(folder, mark.map_or(u64::MAX, |mark| mark.commit))?;
    let backed_up = backups.first().map_or(0, |newest| newest.commit);
    let Mark { commit, checksum } = mark.unwrap_or(Mark { commit: backed_up, checksum: None });
    let matches = |noted| mark::checksum(&folder.join(DATABASE)).map(|now| now == noted);
    Ok(Evidence { commit, unchanged: checksum.map(matches).transpose()?, identity, backups })
}

fn open_writable(folder: &LockedFolder) -> Attempt<Opened> {
    folder.write_format()?;
    let (path, evidence) = (folder.join(DATABASE), evidence(folder)?);
    let mut read_through = false;
    if !path.exists() && evidence.commit == 0 && evidence.backups.is_empty() {
        // Made aside, so that a kill cannot leave half of a new database to be taken for damage.
        let scratch = Scratch::new(&folder.path)?;
        replace(folder, Tree::open(&scratch.join("new"))?, &scratch)?;
    } else if evidence.unchanged != Some(true)
        || fs::metadata(path.join("db")).is_ok_and(|db| db.len() <= COPY_FIRST_BYTES)
    {
        match candidate(folder, &evidence, Some(folder)) {
            Ok(Candidate { repair: None, .. }) => {}
            Ok(Candidate { tree, repair: Some(repair), scratch }) => {
                if !scratch.join("").starts_with(std::path::absolute(&folder.path)?) {
                    return Err(io::Error::from(io::ErrorKind::StorageFull).into());
                }
                let report = scratch.join("new").join(REPORT);
                fs::write(&report, serde_json::to_vec(&repair).map_err(io::Error::other)?)?;
                folder::sync(&report)?;
                replace(folder, tree, &scratch)?;
            }
            // A large database must start after a crash, even with no room anywhere for a copy.
            Err(Fault::System(error))
                if lacks_room(&error) && evidence.unchanged != Some(false) =>
            {
                read_through = evidence.unchanged.is_none();
            }
            Err(fault) => return Err(fault),
        }
    }
    let mark = MarkFile::open(folder, evidence.commit)?;
    let tree = checked(&path, evidence.commit, read_through)?;
    mark.write(Mark { commit: tree.commit(), checksum: None })?;
    let mut identity = evidence.identity;
    identity.part_from_copies(folder, tree.commit())?;
    identity.write(folder)?;
    Ok(Opened { tree, access: Access::Writable(mark), identity, repair: read_report(&folder.path) })
}

/// Opens a database, which must have `commit`, and brings it to the present format.
fn checked(path: &Path, commit: u64, read_through: bool) -> Attempt<Tree> {
    let tree = Tree::open(path)?;
    if tree.commit() < commit {
        return Err(Fault::Damage(format!("it has {} of {commit} commits", tree.commit())));
    }
    if read_through {
        tree.read_all()?;
    }
    guarded(|| migrate(&tree))?;
    tree.check_tally().map(|()| tree)
}

/// Makes a candidate in the first place that has room for it.
fn candidate(
    folder: &LockedFolder,
    evidence: &Evidence,
    own: Option<&LockedFolder>,
) -> Attempt<Candidate> {
    let mut first_error = None;
    for place in scratch::places(own) {
        match Scratch::new(&place)
            .map_err(Fault::System)
            .and_then(|s| candidate_in(s, folder, evidence))
        {
            Err(Fault::System(error)) => first_error = first_error.or(Some(error)),
            made => return made,
        }
    }
    Err(first_error.expect("there is always a temporary folder to try").into())
}

fn candidate_in(
    scratch: Scratch,
    folder: &LockedFolder,
    evidence: &Evidence,
) -> Attempt<Candidate> {
    let path = folder.join(DATABASE);
    if path.exists() {
        // After a failed write, this process's own sled may still be at work.
        is_released(&path);
        let copy = scratch.copy(&path, "copy", |_| true)?;
        // One that has changed since a clean stop is damaged, unless it is a later one put in its place.
        let commit = evidence.commit + u64::from(evidence.unchanged == Some(false));
        match checked(&copy, commit, evidence.unchanged != Some(true)) {
            Ok(tree) => return Ok(Candidate { tree, repair: None, scratch }),
            Err(Fault::Damage(why)) => tracing::warn!("the database is damaged: {why}"),
            Err(fault) => return Err(fault),
        }
        is_released(&copy);
        fs::remove_dir_all(copy)?;
    }
    let tree = Tree::open(&scratch.join("new"))?;
    let stopped_cleanly = evidence.unchanged.is_some();
    let Evidence { backups, commit, .. } = evidence;
    let mut repair = rebuild(folder, &scratch, &tree, backups, *commit, stopped_cleanly)?;
    // A second repair must not hide what the first lost.
    if let Some(earlier) = read_report(&folder.path).filter(Repair::has_loss) {
        repair.lost.extend(earlier.lost);
        if earlier.unknown_loss {
            (repair.unknown_loss, repair.backup_at) = (true, earlier.backup_at);
        }
    }
    Ok(Candidate { tree, repair: Some(repair), scratch })
}

pub fn read_report(folder: &Path) -> Option<Repair> {
    serde_json::from_slice(&fs::read(folder.join(REPORT)).ok()?).ok()
}

/// Makes the scratch folder's new database the data folder's.
fn replace(folder: &LockedFolder, new: Tree, scratch: &Scratch) -> io::Result<()> {
    drop(new);
    is_released(&scratch.join("new"));
    folder::sync(&scratch.join("new"))?;
    fs::rename(scratch.join("new"), folder.join(SUCCESSOR))?;
    folder::sync(&folder.path)?;
    install_successor(folder)
}

/// A kill may come between any two of these steps, and the next start then does the rest.
fn install_successor(folder: &LockedFolder) -> io::Result<()> {
    let (successor, path) = (folder.join(SUCCESSOR), folder.join(DATABASE));
    if !successor.exists() {
        return Ok(());
    }
    if let Some(mark) = Mark::read(folder) {
        MarkFile::open(folder, mark.commit)?;
    }
    if let Some(repair) = read_report(&successor) {
        if path.exists() {
            // By its name alone, since the folder may have been moved.
            let name = Path::new(&repair.set_aside).file_name().unwrap_or_default();
            fs::rename(&path, folder.path.join(name))?;
        }
        fs::rename(successor.join(REPORT), folder.join(REPORT))?;
    }
    fs::rename(successor, path)?;
    folder::sync(&folder.path)
}

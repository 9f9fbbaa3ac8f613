//! Real faults for a data folder: damage, kills at each step, and the files of older versions.

use std::{
    fs,
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::{Dice, Home, program, repository, setting, succeed};

pub fn golden(name: &str) -> PathBuf {
    repository().join("tests/golden").join(name)
}

pub fn golden_folder(name: &str) -> Home {
    let (home, archive) = (Home::new(), golden(&format!("{name}-folder.tar.gz")));
    succeed(Command::new("tar").arg("xzf").arg(archive).current_dir(home.path("")));
    home
}

pub fn copy_of(home: &Home) -> Home {
    let copy = Home::new();
    succeed(Command::new("cp").arg("-a").arg(home.path(".")).arg(copy.path("")));
    copy
}

/// The names in a folder, in order.
pub fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    let mut names: Vec<String> =
        entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Runs `args` on a new `home` again and again, and kills it at its first `fsync`, its second, and
/// so on, and the same for `fdatasync` and `rename`. Returns how many kills `check` has followed.
pub async fn kill_at_each_step(
    args: &str,
    home: impl AsyncFn() -> Home,
    check: impl AsyncFn(&Home),
) -> usize {
    let mut kills = 0;
    for call in ["fsync", "fdatasync", "rename"] {
        for step in 1.. {
            let home = home().await;
            let mut strace = home.command("strace");
            let inject = format!("inject=?{call}:signal=KILL:when={step}");
            strace.args(["-f", "-o", "/dev/null", "-e", &format!("trace=?{call}"), "-e", &inject]);
            strace.arg(program()).args(args.split(' ')).stderr(Stdio::null());
            if strace.output().await.unwrap().status.signal().is_none() {
                break;
            }
            println!("killed at {call} {step}");
            check(&home).await;
            let left = names(&home.path("data"));
            assert!(
                !left.iter().any(|name| name.contains("scratch") || name == "games.new"),
                "{left:?}"
            );
            kills += 1;
        }
    }
    kills
}

/// The part of the database that is in use. sled fills the rest with zeros or with ones.
pub fn used(db: &[u8]) -> usize {
    db.iter().rposition(|&byte| byte != db[db.len() - 1]).unwrap()
}

/// Flips a bit or cuts the file, and returns what is left.
pub fn damage(home: &Home, dice: &mut Dice) -> Vec<u8> {
    let mut db = home.read("data/games/db");
    let at = dice.below(used(&db) as u64) as usize;
    if dice.below(3) == 0 {
        db.truncate(at)
    } else {
        db[at] ^= 1 << dice.below(8)
    }
    home.write("data/games/db", &db);
    db
}

pub fn dice() -> Dice {
    let seed = setting("TILEFOLD_SEED", 1);
    println!("seed {seed}");
    Dice::new(seed)
}

//! Failures and crashes. The child processes are this test binary, running `child_writes`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use pluck_core::format::WRITE_ENDINGS;
use pluck_core::glam::DVec3;
use pluck_core::ops;

use super::*;

const TARGET: &str = "PLUCK_TEST_TARGET";
const CHILD: [&str; 4] = ["write::atomic::child_writes", "--exact", "--ignored", "--nocapture"];

/// Each version has other geometry, another material and another texture.
fn version(number: u8) -> Model {
    let material = with_color_map("Paint", "", random::image("paint.png", &[[number; 4]]));
    let placed =
        |x: u8| ops::join(&[(solid(Solid::Sphere), DAffine3::from_translation(DVec3::X * f64::from(x)))]);
    let ball = |x| Shape::new(placed(x).unwrap().mesh, [Arc::new(material.clone())]);
    Model::of((0..4 + number).map(ball).map(|shape| Node::new("Ball", None, Some(shape))).collect())
}

fn endings_with_geometry() -> impl Iterator<Item = &'static str> {
    WRITE_ENDINGS.iter().copied().filter(|&ending| ending != "bcf")
}

fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    file_names(folder).into_iter().map(|name| (name.clone(), fs::read(folder.join(name)).unwrap())).collect()
}

#[test]
#[ignore = "the other tests run it as their child"]
fn child_writes() {
    let Some(target) = std::env::var_os(TARGET).map(PathBuf::from) else { return };
    let versions = [version(2), version(1)];
    for model in versions.iter().cycle().take(500) {
        println!("writing");
        if let Err(error) = try_save(model, &target) {
            return println!("failed: {error}");
        }
    }
}

#[test]
fn a_process_that_is_killed_leaves_one_version_whole() {
    let mut rng = fastrand::Rng::with_seed(3);
    for ending in endings_with_geometry().filter(|&ending| ending != "html") {
        let folder = Folder::new();
        let target = folder.path(&format!("a.{ending}"));
        let versions = [1, 2].map(|number| {
            save(&version(number), &target);
            open(&target)
        });
        for _ in 0..8 {
            let mut command = Command::new(std::env::current_exe().unwrap());
            let mut child = command.args(CHILD).env(TARGET, &target).stdout(Stdio::piped()).spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
            assert!(lines.any(|line| line.unwrap().ends_with("writing")));
            std::thread::sleep(Duration::from_micros(rng.u64(..40_000)));
            child.kill().unwrap();
            child.wait().unwrap();
            assert!(versions.contains(&open(&target)), "{ending}");
        }
    }
}

#[test]
fn an_export_after_a_crash_during_the_handover_of_its_library_tidies_up() {
    let folder = Folder::new();
    let at = |name| folder.path(name);
    save(&version(1), &at("a.obj"));
    let before = open(&at("a.obj"));
    fs::copy(at("a.mtl"), at("a.mt1")).unwrap();
    fs::write(at("a.obj"), fs::read_to_string(at("a.obj")).unwrap().replace("a.mtl", "a.mt1")).unwrap();
    fs::write(at("a.mt2"), "theirs").unwrap();
    assert!(open(&at("a.obj")) == before);

    save(&version(2), &at("a.obj"));
    assert_eq!(file_names(folder.top()), ["a.mt2", "a.mtl", "a.obj", "paint-2.png", "paint.png"]);
    assert!(fs::read_to_string(at("a.obj")).unwrap().contains("\nmtllib a.mtl\n"));
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_part_way_changes_nothing_and_says_so() {
    for ending in endings_with_geometry() {
        let folder = Folder::new();
        let target = folder.path(&format!("a.{ending}"));
        save(&version(1), &target);
        let before = contents(folder.top());
        for blocks in [0, 1, 7, 60] {
            let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"");
            let mut command = Command::new("sh");
            command
                .args(["-c", &script])
                .arg(std::env::current_exe().unwrap())
                .args(CHILD)
                .env(TARGET, &target);
            let output = command.output().unwrap();
            let said = String::from_utf8_lossy(&output.stdout);
            assert!(said.contains("too large") && said.contains("the previous file is unchanged"), "{said}");
            assert_eq!(String::from_utf8_lossy(&output.stderr), "");
            assert!(contents(folder.top()) == before, "{ending} at {blocks} blocks");
        }
    }
}

#[test]
fn a_cancelled_write_changes_nothing() {
    for ending in &*WRITE_ENDINGS {
        let folder = Folder::new();
        let (target, progress) = (folder.path(&format!("a.{ending}")), Progress::default());
        format::write(&version(1), &target, &Default::default(), &progress).unwrap();
        assert_eq!(progress.fraction(), 1.0);
        let before = contents(folder.top());
        progress.cancel();
        assert_eq!(
            format::write(&version(2), &target, &Default::default(), &progress).unwrap_err().kind,
            ErrorKind::Cancelled
        );
        assert!(contents(folder.top()) == before);
    }
}

#[test]
fn targets_that_must_not_be_replaced_are_refused() {
    let folder = Folder::new();
    let at = |name| folder.path(name);
    fs::create_dir(at("folder.obj")).unwrap();
    fs::write(at("kept.pluck"), "old").unwrap();
    let writable = fs::metadata(at("kept.pluck")).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(at("kept.pluck"), read_only).unwrap();
    for (name, cause) in
        [("folder.obj", "a folder"), ("kept.pluck", "read-only"), ("no/a.glb", "there is no folder")]
    {
        let error = try_save(&version(1), &at(name)).unwrap_err();
        assert!(error.kind == ErrorKind::Io && error.message.contains(cause), "{error}");
    }
    assert_eq!(file_names(folder.top()), ["folder.obj", "kept.pluck"]);
    fs::set_permissions(at("kept.pluck"), writable).unwrap();
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let at = |name| folder.path(name);
    let mode = |name| fs::metadata(at(name)).unwrap().permissions().mode() & 0o777;
    symlink("real.pluck", at("link.pluck")).unwrap();
    fs::write(at("usual"), "").unwrap();
    save(&version(1), &at("link.pluck"));
    assert_eq!(mode("real.pluck"), mode("usual"));

    fs::set_permissions(at("real.pluck"), fs::Permissions::from_mode(0o640)).unwrap();
    save(&version(2), &at("link.pluck"));
    assert!(at("link.pluck").is_symlink());
    assert_eq!((mode("real.pluck"), open(&at("real.pluck"))), (0o640, version(2)));
}

#[test]
fn what_an_old_crash_left_is_cleared_away() {
    let folder = Folder::new();
    let days_ago = |days: u64| SystemTime::now() - Duration::from_secs(days * 86_400);
    for (name, days) in [(".pluck-saving-old.tmp", 2), (".pluck-saving-new.tmp", 0), ("theirs.tmp", 2)] {
        fs::File::create(folder.path(name)).unwrap().set_modified(days_ago(days)).unwrap();
    }
    folder.save(&version(1), "a.pluck");
    assert_eq!(file_names(folder.top()), [".pluck-saving-new.tmp", "a.pluck", "theirs.tmp"]);
}

#[cfg(unix)]
#[test]
fn an_obj_exported_through_a_link_has_its_library_beside_the_file() {
    let folder = Folder::new();
    let at = |name| folder.path(name);
    ["links", "real"].into_iter().for_each(|name| fs::create_dir(at(name)).unwrap());
    std::os::unix::fs::symlink("../real/room.obj", at("links/latest.obj")).unwrap();
    save(&version(1), &at("links/latest.obj"));
    assert_eq!(file_names(&at("links")), ["latest.obj"]);
    assert_eq!(file_names(&at("real")), ["paint.png", "room.mtl", "room.obj"]);
    for path in ["links/latest.obj", "real/room.obj"] {
        let back = open(&at(path));
        let material = first_shape(&back).material(0);
        assert!(back.problems.is_empty() && material.color_map().unwrap().decoded().is_some(), "{path}");
    }
}

#[cfg(unix)]
#[test]
fn other_files_are_written_as_carefully_as_models() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let at = |name| folder.path(name);
    symlink("real.png", at("link.png")).unwrap();
    format::write_bytes(b"first", &at("link.png")).unwrap();
    fs::set_permissions(at("real.png"), fs::Permissions::from_mode(0o444)).unwrap();
    assert!(format::write_bytes(b"second", &at("link.png")).unwrap_err().message.contains("read-only"));
    assert!(at("link.png").is_symlink() && fs::read(at("real.png")).unwrap() == b"first");
    assert_eq!(file_names(folder.top()).len(), 2);
}

//! Seeded damage to a file of each format that has a scene graph.

use super::*;

/// A damaged file may be refused. If it opens, the scene must be one that the rest can rely on.
fn survives_damage(name: &str, sound: &[u8], pack: impl Fn(&[u8]) -> Vec<u8>) {
    const WORDS: [&str; 6] = ["-1", "4294967295", "nan", "1e300", "0", ""];
    let (mut random, mut opened) = (fastrand::Rng::with_seed(13), 0);
    for _ in 0..60 {
        let (mut bytes, at) = (sound.to_vec(), random.usize(..sound.len()));
        match (random.u8(..4), sound[at..].iter().position(u8::is_ascii_digit)) {
            (0, _) => bytes.truncate(at),
            (1, _) | (_, None) => bytes[at] = random.u8(..),
            (_, Some(digit)) => {
                _ = bytes.splice(at + digit..=at + digit, WORDS[random.usize(..WORDS.len())].bytes())
            }
        }
        match read_as(name, pack(&bytes)) {
            Ok(model) => {
                assert!(area(&model).is_finite(), "{name} at {at}");
                for clip in model.clips() {
                    let mut posed = model.clone();
                    pluck_core::clips::fix_at(&mut posed, clip.at(0.5));
                    assert!(area(&posed).is_finite(), "{name} at {at}");
                }
                let scene = pluck_core::document::Document::new(model.clone()).scene().to_model();
                assert_eq!(outline(&scene), outline(&model));
                opened += 1;
            }
            Err(error) => assert!(!error.message.contains("a mesh is damaged"), "{error}"),
        }
    }
    assert!(opened > 5, "{name}: only {opened} opened");
}

#[test]
fn step_survives_damage() {
    survives_damage("a.step", &sample("hinge.step"), <[u8]>::to_vec);
}

#[test]
fn xml_formats_survive_damage() {
    survives_damage("a.dae", &sample("stall.dae"), <[u8]>::to_vec);
    survives_damage("a.3mf", &sample("tray.model"), |bytes| {
        three_mf::package(&String::from_utf8_lossy(bytes))
    });
    survives_damage(
        "a.zip",
        &zipped(&[("a.obj", QUAD.as_bytes()), ("b.dae", &sample("stall.dae"))]),
        <[u8]>::to_vec,
    );
}

#[cfg(all(feature = "fbx", feature = "ifc", feature = "las", feature = "usd"))]
#[test]
fn the_formats_of_libraries_survive_damage() {
    for name in ["gate.fbx", "flag.fbx", "hut.ifc", "yard.usda", "arm.fbx", "arm.usda", "arm.dae"] {
        survives_damage(name, &sample(name), <[u8]>::to_vec);
    }
    for is_compressed in [false, true] {
        survives_damage("a.las", &las::cloud(50, is_compressed, "", |_, _| {}), <[u8]>::to_vec);
    }
}

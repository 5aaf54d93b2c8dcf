//! Encodings, and lines as people and old tools write them.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::*;

#[test]
fn utf16_is_read_with_or_without_a_mark() {
    for mark in ["", "\u{feff}"] {
        for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
            let text = format!("{mark}o 椅子\r\n{QUAD}f 1 2 3 4");
            assert_eq!(outline(&obj(text.encode_utf16().flat_map(bytes_of).collect::<Vec<_>>())), ["椅子:2"]);
        }
    }
}

#[test]
fn names_in_legacy_encodings_come_out_right() {
    let files = [
        (WINDOWS_1252, &["Tür"][..]),
        (WINDOWS_1252, &["Aliança"]),
        (WINDOWS_1252, &["Größe 90°", "Fenêtre", "Café"]),
        (WINDOWS_1250, &["Krzesło żółte", "Ściana główna", "Podłoga", "Stół"]),
        (WINDOWS_1251, &["Стена", "Крыша дома"]),
        (WINDOWS_1251, &["Цилиндр01"]),
        (SHIFT_JIS, &["テーブル", "ドア表", "いす"]),
        (GBK, &["桌子", "对象001", "窗户玻璃"]),
        (BIG5, &["牆壁材質", "窗戶玻璃", "物件"]),
        (EUC_KR, &["의자", "창문 유리"]),
    ];
    for (encoding, names) in files {
        let text: String = names.iter().map(|name| format!("o {name}\n{QUAD}f -4 -3 -2\n")).collect();
        let model = obj(encoding.encode(&text).0);
        assert_eq!(model.nodes[1..].iter().map(|node| &*node.name).collect::<Vec<_>>(), names);
        assert_problems(&model, &[]);
    }
}

#[test]
fn a_backslash_at_the_end_of_a_comment_swallows_nothing() {
    let model = obj(format!("# from C:\\models\\\n{QUAD}f 1 \\ \r\n 2 \\\n3 4\nbogus\n"));
    assert_eq!(area(&model), 2.0);
    assert_problems(&model, &[(Some(9), "\"bogus\" is not an OBJ statement")]);
}

#[test]
fn odd_spellings_of_a_quad_are_that_quad() {
    let plain = obj(format!("{QUAD}f 1 2 3 4\n")).nodes;
    let spellings = [
        "V 0 0 0\nV 2 0 0\nV 2 1 0\nV 0 1 0\nF 1 2 3 4\n",
        "v 0.0, 0.0, 0.0\nv 2.0, 0.0, 0.0\nv 2,1,0\nv 0.0,1.0,0.0\nf 1, 2, 3, 4\n",
        "v\u{a0}0\u{a0}0\u{a0}0\nv +2. 0e0 0 1\nv 2 1 0#c\n\u{feff}v 0 1 0\nf 1.0 2.0 3.0 +4\n\x1a",
        "v 0 0 0\rv 2 0 0\rv 2 1 0\rv 0 1 0\rf 1// 2// 3// 4//\r\0\0\0",
        "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1/0/0 2/0/0 3/0/0 4/0/0\n",
        "f 1 2 3 4\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n",
    ];
    for text in spellings {
        let model = obj(text);
        assert_eq!(model.nodes, plain, "{text:?}");
        assert_problems(&model, &[]);
    }
}

#[test]
fn a_face_that_is_cut_off_is_left_out() {
    for last in ["f 1/1 2/1", "f 1/1 2/1 3", "f 1/1 2/1 3/", "f -1 -2 -", "usem"] {
        let model = obj(format!("{QUAD}vt 0 0\nf 1 2 3\n{last}"));
        assert_eq!(triangles(&model), 1, "{last}");
        assert_problems(&model, &[(Some(7), "cut off")]);
    }
}

#[test]
fn the_content_tells_the_format_when_the_ending_does_not() {
    assert_eq!(triangles(&read_as("SCENE.OBJ", format!("{QUAD}f 1 2 3\n")).unwrap()), 1);
    assert_eq!(triangles(&read_as("scene.obj.txt", format!("{QUAD}f 1 2 3\n")).unwrap()), 1);
    for (name, count) in [("text.stl", 3), ("binary.stl", 2), ("text.ply", 3), ("scene.glb", 4)] {
        assert_eq!(triangles(&read_as("scene.obj", sample(name)).unwrap()), count, "{name}");
    }
    assert_eq!(triangles(&read_as("download", sample("scene.gltf")).unwrap()), 4);
}

#[test]
fn printable_escapes_only_what_steers() {
    assert_eq!(format::printable("a\u{9b}\u{7f}\u{202e}\r\\ é"), r"a\u{9b}\u{7f}\u{202e}\r\ é");
}

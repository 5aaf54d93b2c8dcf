//! `--animation` and `--time`, and moving pictures.

use image::AnimationDecoder;
use serde_json::json;

use crate::folder::Folder;

fn arm() -> Folder {
    Folder::with(&[
        ("arm.dae", include_str!("../../../core/tests/samples/arm.dae")),
        ("a.obj", crate::SQUARES),
    ])
}

fn render(folder: &Folder, words: &str) {
    folder.output(&format!("render {words} --size 96x72"));
}

#[test]
fn info_lists_the_clips_and_measures_the_pose() {
    let folder = arm();
    let info = folder.json("info arm.dae --animation arm --time 1");
    assert_eq!(info["animations"], json!([{ "name": "arm", "seconds": 1.0 }]));
    assert!(
        (info["min"][0].as_f64().unwrap() + 2.0).abs() < 1e-5
            && (info["area"].as_f64().unwrap() - 0.5).abs() < 1e-5
    );
    for (line, cause) in [("arm.dae --animation Run", "No clip is named"), ("a.obj --time 1", "has no clips")]
    {
        folder.run(&format!("info {line}")).assert_says(1, cause);
    }
}

#[test]
fn numbered_pictures_are_those_of_their_times() {
    let (folder, view) = (arm(), "arm.dae --eye 0,1,7 --target 0,1,0 --animation 0");
    render(&folder, &format!("{view} --fps 4 -o f##.png"));
    render(&folder, &format!("{view} --time 0.5 -o half.png"));
    let picture = |name: &str| image::open(folder.path(name)).ok();
    assert!(picture("f03.png") == picture("half.png") && picture("f02.png") != picture("half.png"));
    assert!(picture("f04.png").is_some() && picture("f05.png").is_none());
}

#[test]
fn a_gif_lasts_as_long_as_its_clip_or_its_turn() {
    let folder = arm();
    for (words, count, seconds) in [("arm.dae --fps 3", 3, 1.0), ("a.obj --turntable=2 --fps 4", 8, 2.0)] {
        render(&folder, &format!("{words} -o a.gif"));
        let file = std::io::BufReader::new(std::fs::File::open(folder.path("a.gif")).unwrap());
        let frames =
            image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
        let length: std::time::Duration =
            frames.iter().map(|frame| std::time::Duration::from(frame.delay())).sum();
        assert_eq!((frames.len(), length.as_secs_f64()), (count, seconds));
        assert!(frames.windows(2).all(|pair| pair[0].buffer() != pair[1].buffer()), "{words}");
    }
    folder.run("render a.obj -o b.gif").assert_says(2, "nothing would move");
}

use super::{Form, Step};
use crate::steps::Rename;

fn printed(line: &str) -> String {
    let step: Step = line.parse().unwrap_or_else(|error| panic!("{line}: {error}"));
    assert_eq!(step.line().parse::<Step>().map(|again| again.line()), Ok(step.line()), "{line}");
    step.to_string()
}

#[test]
fn every_example_is_its_step_and_prints_as_it_is_written() {
    for syntax in Form::all() {
        assert_eq!(printed(syntax.example), syntax.example);
        assert!(!syntax.summary.is_empty(), "{}", syntax.usage);
        assert_eq!(syntax.example.split(' ').next(), Some(syntax.name()));
        assert_eq!(Form::all().filter(|other| other.name() == syntax.name()).count(), 1);
    }
}

#[test]
fn every_menu_item_is_a_step() {
    for item in Form::all().flat_map(|form| form.menu) {
        let line = item.step.replace("{up}", "z-up").replace("{each}", "each");
        assert_eq!(printed(&line), line);
    }
}

#[test]
fn spaces_case_and_spelling_make_no_difference() {
    for (typed, usual) in [
        ("  MOVE  1 , −2,  3e0 ", "move 1,-2,3"),
        ("Select  -Material:glass   size > 2", "select -material:glass size>2"),
        ("rename  Seat   ##", "rename \"Seat ##\""),
        ("group “Dining set”", "group \"Dining set\""),
        ("Rotate Y -22.5 About 1, 2, 3", "rotate y -22.5 about 1,2,3"),
        ("rotate 1,1,0 30", "rotate 1,1,0 30"),
        ("scale 1,2,1 local about 0,0,0.1", "scale 1,2,1 local about 0,0,0.1"),
        ("set scale x 2 evenly", "set scale x 2 evenly"),
        ("color F00 of Grey Glass ID:AB12", "colour #ff0000 of \"Grey Glass\" id:ab12"),
        ("opacity 40% of \"\"", "opacity 0.4 of \"\""),
        ("convert in to ft", "convert in y-up to ft y-up"),
        ("convert Z-up to Y-up", "convert m z-up to m y-up"),
        ("reparent Top floor before path:a nth:2", "reparent path:\"Top floor\" before path:a nth:2"),
        ("reparent TOP", "reparent top"),
        ("reparent \"top\"", "reparent path:\"top\""),
        ("split", "split loose"),
        ("crop 1, 2, 3, -1,0,4", "crop -1,0,3,1,2,4"),
        ("crop Y > 0.5 open", "crop y>0.5 open"),
        ("simplify 25%", "simplify 0.25"),
        ("simplify 500 Triangles", "simplify 500 triangles"),
        ("select-faces none points 3,5-9 and 2", "select-faces none points 3,5-9 and 2"),
        ("add Sphere z-up", "add sphere at 0,0,0 size 1 z-up"),
        (r#"import "C:\new\a.obj" b.obj"#, r#"import "C:\new\a.obj" b.obj"#),
        ("move 0.1,5412345.123456789,1e-7", "move 0.1,5412345.123456789,0.0000001"),
    ] {
        assert_eq!(printed(typed), usual);
    }
}

#[test]
fn an_error_points_at_the_word_and_says_what_was_expected() {
    for (line, word, advice) in [
        ("mvoe 1,2,3", "mvoe", "did you mean move?"),
        ("move 1,2", "1,2", "three numbers"),
        ("move 1,5 2,5 3", "1,5", "three numbers"),
        ("move 1,nan,3", "1,nan,3", "three numbers"),
        ("move", "", "three numbers"),
        ("scale 1,5", "1,5", "three numbers"),
        ("rotate w 90", "w", "x, y, z"),
        ("rotate 0,0,0 90", "0,0,0", "not 0,0,0"),
        ("delete chair", "chair", "nothing more"),
        ("delete # all", "#", "nothing more"),
        ("simplify 2", "2", "up to 1"),
        ("crop 1,2,3", "1,2,3", "a box as"),
        ("select-faces 5-2", "5-2", "numbers from 0"),
        ("opacity 40", "40", "from 0 to 1"),
        ("colour red", "red", "hexadecimal"),
        ("convert mm to y-up", "y-up", "one of mm"),
        ("select a siez>2", "siez>2", "did you mean size>"),
    ] {
        let error = line.parse::<Step>().err().unwrap();
        assert!(&line[error.span.clone()] == word && error.message.contains(advice), "{line}: {error:?}");
    }
}

#[test]
fn whatever_parses_prints_as_the_same_step() {
    let pieces = [
        "x", "1", "1,2,3", ",", "about", "of", "to", "mm", "z-up", "#f00", "\"a b\"", "\"", "top", "before",
        "id:a", "path:a", "é",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut parsed = 0;
    for _ in 0..30_000 {
        let words = (0..rng.usize(..4)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<Vec<_>>();
        let line = format!("{} {}", rng.choice(Vec::from_iter(Form::all())).unwrap().name(), words.join(" "));
        match line.parse::<Step>() {
            Ok(_) => parsed += usize::from(!printed(&line).is_empty()),
            Err(error) => assert!(error.excerpt(&line).contains('^')),
        }
    }
    assert!(parsed > 3000);
}

#[test]
fn a_run_of_hashes_counts_unless_it_is_part_of_a_name() {
    let name = |pattern: &str, number| Rename(pattern.into()).name(number);
    assert_eq!([name("Seat ##", 7), name("Seat ##", 123), name("#-a", 2)], ["Seat 07", "Seat 123", "2-a"]);
    assert_eq!([name("Component#12 ##", 1), name(r"C\# #", 3)], ["Component#12 01", "C# 3"]);
    for text in ["C#", r"a\#b", "Door #3", "# #"] {
        assert_eq!(Rename::typed(text, 1).name(1), text);
    }
    assert_eq!([Rename::typed("a ##", 1).name(1), Rename::typed("a #", 2).name(2)], ["a 01", "a 2"]);
}

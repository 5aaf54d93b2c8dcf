//! The table of "How an OBJ file becomes a hierarchy" in `docs/reference/formats.md`.

use super::*;

/// `;` parts the lines, and `f` is a triangle.
#[track_caller]
fn check(lines: &str, expected: &[&str]) {
    let lines: Vec<_> = lines.split(';').map(|line| if line == "f" { "f 1 2 3" } else { line }).collect();
    assert_eq!(outline(&obj(format!("{}\n{QUAD}", lines.join("\n")))), expected);
}

#[test]
fn an_object_is_new_each_time_and_a_group_continues() {
    check("o A;f;o B;f;o A;f", &["A:1", "B:1", "A:1"]);
    check("g A;f;g B;f;g A;f", &["A:2", "B:1"]);
}

#[test]
fn several_groups_are_children_and_one_is_the_object() {
    check(
        "o Car;g body;f;g wheel;f;g body;f;o Van;g body;f;g empty",
        &["Car", "Car/body:2", "Car/wheel:1", "Van:1"],
    );
    check("o Car;f;g body;f", &["Car:2"]);
    check("o Car;f;g body;f;g wheel;f;g;f", &["Car:2", "Car/body:1", "Car/wheel:1"]);
}

#[test]
fn missing_names_are_made_up() {
    check("f;g A;f;g;f", &["scene:2", "A:1"]);
    check("o;f;o;f", &["Object 1:1", "Object 2:1"]);
    check("g A;f;g;f", &["A:1", "Object 2:1"]);
}

#[test]
fn a_name_is_the_rest_of_the_line() {
    check("g Wall panel;f;o Door #2 ;f", &["Wall panel:1", "Door #2:1"]);
}

#[test]
fn sketchup_groups_are_paths() {
    check(
        "# Exported from SketchUp;g Mesh1 pillar Model;f;g Mesh2 Model;f;g Mesh3 pillar Model;f",
        &["Model", "Model/pillar", "Model/pillar/Mesh1:1", "Model/pillar/Mesh3:1", "Model/Mesh2:1"],
    );
    check("# Blender OBJ File: 'sketchup.blend';g Wall panel;f", &["Wall panel:1"]);
}

#[test]
fn nesting_comments_give_the_tree() {
    check(
        r#"# pluck:node 1 "House";# pluck:node 2 " a\nb";o a_b;f;# pluck:node 3 "Knob";o Knob;f;# pluck:node 2 "Empty";# pluck:node 2 "Roof";o Roof;f"#,
        &["House", "House/ a\nb:1", "House/ a\nb/Knob:1", "House/Roof:1"],
    );
}

#[test]
fn nesting_comments_survive_an_edit() {
    check(
        r#"# pluck:node 7 "Deep";o x;f;o Added;f;# pluck:node 2 broken;o Plain;f"#,
        &["Deep:1", "Added:1", "Plain:1"],
    );
}

#[test]
fn each_object_of_bare_vertices_is_a_cloud() {
    let model = obj(format!("o A\n{QUAD}o B\nv 1 1 1\nv nan 0 0\n"));
    assert_eq!(outline(&model), ["A:0", "B:0"]);
    assert_eq!(shapes(&model).map(|shape| shape.mesh.primitive_count()).collect::<Vec<_>>(), [4, 1]);
}

//! The one table that parses steps, and gives `pluck edit --help` and the palette their lists.

use std::str::FromStr;

use super::arguments::{Arguments, Parsed, UP_AXES};
use super::{Annotation, FaceStep, MeshStep, NamePattern, Placing, Step, material_edit, parsers};
use crate::document::{Change, MeshFix, MeshOperation, Select};
use crate::format::printable;
use crate::syntax::{self, SyntaxError};

pub struct StepSyntax {
    /// The step's name, and then its arguments. What is in square brackets may be left out.
    pub usage: &'static str,
    pub summary: &'static str,
    /// Exactly as the step prints.
    pub example: &'static str,
    parse: fn(&mut Arguments) -> Parsed<Step>,
}

pub const STEPS: &[StepSyntax] = &[
    StepSyntax {
        usage: "select QUERY",
        summary: "Replace the selection",
        example: "select material:glass size<2",
        parse: |words| words.query().map(Step::Select),
    },
    StepSyntax {
        usage: "select-parent",
        summary: "Select the parents of the selection",
        example: "select-parent",
        parse: |_| Ok(Step::SelectBy(Select::Parent)),
    },
    StepSyntax {
        usage: "select-children",
        summary: "Select its children",
        example: "select-children",
        parse: |_| Ok(Step::SelectBy(Select::Children)),
    },
    StepSyntax {
        usage: "select-others",
        summary: "Select the visible, unlocked objects that are not selected",
        example: "select-others",
        parse: |_| Ok(Step::SelectBy(Select::Invert)),
    },
    StepSyntax {
        usage: "select-same-material",
        summary: "Select those that share a material with the selection",
        example: "select-same-material",
        parse: |_| Ok(Step::SelectBy(Select::SameMaterial)),
    },
    StepSyntax {
        usage: "select-same-shape",
        summary: "Select the visible, unlocked copies of the selected objects, however they are moved and turned",
        example: "select-same-shape",
        parse: |_| Ok(Step::Mesh(MeshStep::SelectSameShape)),
    },
    StepSyntax {
        usage: "select-users MATERIAL [id:ID]",
        summary: "Select the objects that use exactly this material",
        example: "select-users oak",
        parse: |words| words.material().map(Step::SelectUsers),
    },
    StepSyntax {
        usage: "delete",
        summary: "Remove the selection",
        example: "delete",
        parse: |_| Ok(Step::Delete),
    },
    StepSyntax {
        usage: "duplicate",
        summary: "Copy in place, and select the copies",
        example: "duplicate",
        parse: |_| Ok(Step::Duplicate),
    },
    StepSyntax {
        usage: "copy",
        summary: "Keep a copy of the selection for paste",
        example: "copy",
        parse: |_| Ok(Step::Copy),
    },
    StepSyntax {
        usage: "paste",
        summary: "Add that copy at the top of the hierarchy, and select it",
        example: "paste",
        parse: |_| Ok(Step::Paste),
    },
    StepSyntax {
        usage: "rename NAME",
        summary: "Rename; ## counts 01, 02 and so on, in hierarchy order",
        example: "rename \"Seat ##\"",
        parse: |words| Ok(Step::Rename(NamePattern(words.text("a name")?))),
    },
    StepSyntax {
        usage: "group [NAME]",
        summary: "Put the selection in a new group, and select that",
        example: "group \"Dining set\"",
        parse: |words| Ok(Step::Group(words.optional_text())),
    },
    StepSyntax {
        usage: "ungroup",
        summary: "Replace each selected group by its children",
        example: "ungroup",
        parse: |_| Ok(Step::Ungroup),
    },
    StepSyntax {
        usage: "reparent PATH|top [before PATH]",
        summary: "Move the selection in the hierarchy, but not in the world",
        example: "reparent path:Cafe/Table",
        parse: parsers::reparent,
    },
    StepSyntax {
        usage: "move X,Y,Z",
        summary: "Move along the world's axes",
        example: "move 1,0,-2.5",
        parse: |words| words.vector().map(Step::Move),
    },
    StepSyntax {
        usage: "rotate AXIS|X,Y,Z DEGREES [about X,Y,Z|each]",
        summary: "Turn together by the right-hand rule, about the centre of the selection's box; or each about its pivot",
        example: "rotate y 90",
        parse: parsers::rotate,
    },
    StepSyntax {
        usage: "scale FACTOR|X,Y,Z [local] [about X,Y,Z|each]",
        summary: "Scale together about that centre; local follows the last selected node's axes",
        example: "scale 2",
        parse: parsers::scale,
    },
    StepSyntax {
        usage: "set position|rotation|scale AXIS VALUE [evenly]",
        summary: "Set one of the inspector's values on each node; evenly keeps a scale's proportions",
        example: "set position y 0",
        parse: |words| parsers::adjust(words, Change::To),
    },
    StepSyntax {
        usage: "adjust position|rotation|scale AXIS AMOUNT [evenly]",
        summary: "Add to that value on each node",
        example: "adjust rotation y 15",
        parse: |words| parsers::adjust(words, Change::By),
    },
    StepSyntax {
        usage: "move-to X,Y,Z",
        summary: "Put each node's pivot at a point of the world",
        example: "move-to 4,0,2.5",
        parse: |words| Ok(Step::Place(Placing::MoveTo(words.vector()?))),
    },
    StepSyntax {
        usage: "centre",
        summary: "Move the centre of the selection's box to the origin; also spelled center",
        example: "centre",
        parse: |_| Ok(Step::Place(Placing::Centre)),
    },
    StepSyntax {
        usage: "mirror AXIS [about X,Y,Z|each]",
        summary: "Mirror together about the centre of the selection's box; faces still point outward",
        example: "mirror x",
        parse: |words| Placing::mirror(words).map(Step::Place),
    },
    StepSyntax {
        usage: "resize AXIS LENGTH [evenly]",
        summary: "Scale to a size: one node along its own axis, several along the world's",
        example: "resize y 2.1 evenly",
        parse: |words| Placing::resize(words).map(Step::Place),
    },
    StepSyntax {
        usage: "align AXIS min|centre|max",
        summary: "Move each node until that side of its box meets the selection's",
        example: "align y min",
        parse: |words| Placing::align(words).map(Step::Place),
    },
    StepSyntax {
        usage: "distribute AXIS [gaps]",
        summary: "Space the nodes evenly between the outermost two, by their centres or by their gaps",
        example: "distribute x gaps",
        parse: |words| Placing::distribute(words).map(Step::Place),
    },
    StepSyntax {
        usage: "lay-flat NORMAL at X,Y,Z [on HEIGHT] [y-up|z-up]",
        summary: "Turn the selection so that the face with this normal, at this point, lies on the ground",
        example: "lay-flat 1,0,0 at 2,1,0 on 0",
        parse: |words| Placing::lay_flat(words).map(Step::Place),
    },
    StepSyntax {
        usage: "match-points X,Y,Z to X,Y,Z [and ...] [scaled] [in-place] [y-up|z-up]",
        summary: "Bring one, two or three points of the selection onto others; with an up axis it stays upright",
        example: "match-points 0,0,0 to 5,0,5 and 1,0,0 to 5,0,6 y-up",
        parse: |words| Placing::match_points(words).map(Step::Place),
    },
    StepSyntax {
        usage: "pivot centre|bottom|origin|default|X,Y,Z",
        summary: "Set the point about which each node turns",
        example: "pivot bottom",
        parse: |words| Placing::pivot(words).map(Step::Place),
    },
    StepSyntax {
        usage: "array COUNT X,Y,Z",
        summary: "Make that many in all, each that far from the last, and select them",
        example: "array 4 0,0,2",
        parse: |words| Placing::array(words).map(Step::Place),
    },
    StepSyntax {
        usage: "radial-array COUNT AXIS [about X,Y,Z] [over DEGREES]",
        summary: "The same round a full circle, or over an arc",
        example: "radial-array 6 y about 0,0,0",
        parse: |words| Placing::radial_array(words).map(Step::Place),
    },
    StepSyntax {
        usage: "replace [y-up|z-up] [PATH]",
        summary: "Put a copy of that node, or of what was copied, in place of each selected one",
        example: "replace path:Kit/Lamp",
        parse: |words| Placing::replace(words).map(Step::Place),
    },
    StepSyntax {
        usage: "drop [y-up|z-up]",
        summary: "Lower each node until it rests on a surface",
        example: "drop",
        parse: |words| Ok(Step::Drop(words.optional_choice(&UP_AXES))),
    },
    StepSyntax {
        usage: "convert [UNIT] [UP] to [UNIT] [UP]",
        summary: "Scale and turn the imports that hold the selection; mm, cm, m, km, in, ft; y-up, z-up",
        example: "convert mm z-up to m y-up",
        parse: parsers::convert,
    },
    StepSyntax {
        usage: "unit UNIT|none",
        summary: "State the scene's unit, which imports, glTF and 3MF then go by; no coordinate changes",
        example: "unit mm",
        parse: parsers::unit,
    },
    StepSyntax {
        usage: "add SOLID [at X,Y,Z] [size SIZE] [y-up|z-up]",
        summary: "Add a cube, sphere, cylinder or plane, and select it",
        example: "add cube at 0,1,0 size 2",
        parse: parsers::add,
    },
    StepSyntax {
        usage: "join",
        summary: "Merge the selected objects into the last of them",
        example: "join",
        parse: |_| Ok(Step::Join),
    },
    StepSyntax {
        usage: "split [loose|material]",
        summary: "Make an object of each loose part, or of each material's faces",
        example: "split material",
        parse: parsers::split,
    },
    StepSyntax {
        usage: "flip",
        summary: "Turn faces inside out",
        example: "flip",
        parse: |_| Ok(Step::Remesh(MeshOperation::FlipFaces)),
    },
    StepSyntax {
        usage: "recompute-normals",
        summary: "Replace the file's normals",
        example: "recompute-normals",
        parse: |_| Ok(Step::Remesh(MeshOperation::RecomputeNormals)),
    },
    StepSyntax {
        usage: "repair",
        summary: "Close seams, drop duplicate and degenerate faces, turn flipped ones, and fill holes",
        example: "repair",
        parse: |_| Ok(Step::Mesh(MeshStep::Fix(MeshFix::Repair))),
    },
    StepSyntax {
        usage: "weld [DISTANCE]",
        summary: "Join vertices that are this near, or that differ only by rounding",
        example: "weld 0.001",
        parse: |words| MeshStep::sized(words, MeshFix::Weld).map(Step::Mesh),
    },
    StepSyntax {
        usage: "orient",
        summary: "Turn faces to agree with each other, and to point outward",
        example: "orient",
        parse: |_| Ok(Step::Mesh(MeshStep::Fix(MeshFix::Orient))),
    },
    StepSyntax {
        usage: "fill-holes [SIZE]",
        summary: "Fill the holes of up to this size, or all",
        example: "fill-holes 0.05",
        parse: |words| MeshStep::sized(words, MeshFix::FillHoles).map(Step::Mesh),
    },
    StepSyntax {
        usage: "drop-specks [SIZE]",
        summary: "Drop the loose parts of up to this size, or under 2% of the largest part's",
        example: "drop-specks 0.02",
        parse: |words| MeshStep::sized(words, MeshFix::DropSpecks).map(Step::Mesh),
    },
    StepSyntax {
        usage: "crop X0,Y0,Z0,X1,Y1,Z1|PLANE [open]",
        summary: "Keep what is in a box or on one side of a plane, such as y>0.5, and close the cut",
        example: "crop -1,0,-1,1,2.5,1",
        parse: |words| MeshStep::crop(words).map(Step::Mesh),
    },
    StepSyntax {
        usage: "simplify SHARE|COUNT triangles",
        summary: "Keep about that many of the triangles; a closed mesh stays closed",
        example: "simplify 0.1",
        parse: |words| MeshStep::simplify(words).map(Step::Mesh),
    },
    StepSyntax {
        usage: "instance",
        summary: "Make objects of one shape share one mesh; nothing moves",
        example: "instance",
        parse: |_| Ok(Step::Mesh(MeshStep::Instance)),
    },
    StepSyntax {
        usage: "select-faces NUMBERS [points NUMBERS] [and ...]",
        summary: "Select faces and points, counted from 0: one list for all selected objects, or one for each",
        example: "select-faces 0,4-7",
        parse: |words| MeshStep::select_faces(words).map(Step::Mesh),
    },
    StepSyntax {
        usage: "spread-faces parts|flat [DEGREES]|grow|shrink|invert",
        summary: "Change which faces of the selected objects are selected",
        example: "spread-faces flat 5",
        parse: |words| MeshStep::spread_faces(words).map(Step::Mesh),
    },
    StepSyntax {
        usage: "delete-faces",
        summary: "Remove the selected faces and points",
        example: "delete-faces",
        parse: |_| Ok(Step::Mesh(MeshStep::Faces(FaceStep::Delete))),
    },
    StepSyntax {
        usage: "separate-faces",
        summary: "Make an object of them, and select that",
        example: "separate-faces",
        parse: |_| Ok(Step::Mesh(MeshStep::Faces(FaceStep::Separate))),
    },
    StepSyntax {
        usage: "flip-faces",
        summary: "Turn them over",
        example: "flip-faces",
        parse: |_| Ok(Step::Mesh(MeshStep::Faces(FaceStep::Flip))),
    },
    StepSyntax {
        usage: "face-material NAME [id:ID]",
        summary: "Give them a material that the scene has",
        example: "face-material oak",
        parse: |words| Ok(Step::Mesh(MeshStep::Faces(FaceStep::Material(words.material()?)))),
    },
    StepSyntax {
        usage: "new-face-material NAME",
        summary: "Give them a new, grey one",
        example: "new-face-material Door",
        parse: |words| Ok(Step::Mesh(MeshStep::Faces(FaceStep::NewMaterial(words.text("a name")?)))),
    },
    StepSyntax {
        usage: "colour #RRGGBB [everywhere] [of MATERIAL]",
        summary: "Set the colour, on the selection or on all users; also spelled color",
        example: "colour #b5651d of oak",
        parse: |words| material_edit::parse(words, material_edit::colour),
    },
    StepSyntax {
        usage: "opacity VALUE [everywhere] [of MATERIAL]",
        summary: "Set the opacity, from 0 to 1 or as a percentage",
        example: "opacity 0.4",
        parse: |words| material_edit::parse(words, material_edit::opacity),
    },
    StepSyntax {
        usage: "set-material FACTOR VALUE [everywhere] [of MATERIAL]",
        summary: "Set metallic, roughness, emission, transmission, clearcoat, unlit or any other factor",
        example: "set-material roughness 0.3 everywhere of brass",
        parse: |words| material_edit::parse(words, material_edit::factor),
    },
    StepSyntax {
        usage: "texture SLOT FILE|none [everywhere] [of MATERIAL]",
        summary: "Set, replace or remove the colour, normal, roughness or any other texture",
        example: "texture colour \"maps/oak.jpg\" of oak",
        parse: |words| material_edit::parse(words, material_edit::texture),
    },
    StepSyntax {
        usage: "rename-material NAME [everywhere] [of MATERIAL]",
        summary: "Rename a material",
        example: "rename-material Oak everywhere of Material.003",
        parse: |words| material_edit::parse(words, material_edit::name),
    },
    StepSyntax {
        usage: "merge-materials",
        summary: "Make one of the materials that differ only in their names",
        example: "merge-materials",
        parse: |_| Ok(Step::MergeMaterials),
    },
    StepSyntax {
        usage: "variant [NAME]",
        summary: "Switch the scene to a glTF material variant, or to its default",
        example: "variant Champagne",
        parse: |words| Ok(Step::Variant(words.optional_text())),
    },
    StepSyntax {
        usage: "material NAME [id:ID]",
        summary: "Give the selection a material that the scene has",
        example: "material oak",
        parse: |words| words.material().map(Step::Material),
    },
    StepSyntax {
        usage: "new-material NAME",
        summary: "Give it a new, grey one",
        example: "new-material Plaster",
        parse: |words| words.text("a name").map(Step::NewMaterial),
    },
    StepSyntax {
        usage: "property NAME [json] VALUE",
        summary: "Set a custom property to a number, true, false, text, or any JSON",
        example: "property FireRating \"EI60\"",
        parse: parsers::property,
    },
    StepSyntax {
        usage: "remove-property NAME",
        summary: "Take a custom property away",
        example: "remove-property FireRating",
        parse: |words| Ok(Step::Property { name: words.text("the name of a property")?, value: None }),
    },
    StepSyntax {
        usage: "hide",
        summary: "Hide the selection; exports leave it out",
        example: "hide",
        parse: |_| Ok(Step::Hide),
    },
    StepSyntax {
        usage: "show [all]",
        summary: "Show the selection, or everything",
        example: "show all",
        parse: |words| Ok(if words.keyword("all") { Step::ShowAll } else { Step::Show }),
    },
    StepSyntax {
        usage: "lock",
        summary: "Keep the selection from being clicked, moved, reshaped or deleted",
        example: "lock",
        parse: |_| Ok(Step::Lock),
    },
    StepSyntax {
        usage: "unlock [all]",
        summary: "Unlock the selection, or everything",
        example: "unlock all",
        parse: |words| Ok(if words.keyword("all") { Step::UnlockAll } else { Step::Unlock }),
    },
    StepSyntax {
        usage: "measure distance|chain|angle|area X,Y,Z [on PATH] to ...|gap",
        summary: "Add a measurement, whose points follow the nodes that they are on; a gap is between two selected nodes",
        example: "measure distance 0,0,0 on path:Wall to 4,0,0",
        parse: |words| Annotation::measure(words).map(Step::Annotate),
    },
    StepSyntax {
        usage: "offset X,Y,Z",
        summary: "Set how far the selected measurement's line stands off from its points",
        example: "offset 0,0,0.5",
        parse: |words| Ok(Step::Annotate(Annotation::Offset(words.vector()?))),
    },
    StepSyntax {
        usage: "calibrate LENGTH [objects]",
        summary: "Scale the imports that the selected measurement is on, or only its objects, until it has this length",
        example: "calibrate 2.1",
        parse: |words| Annotation::calibrate(words).map(Step::Annotate),
    },
    StepSyntax {
        usage: "save-view NAME [eye X,Y,Z target X,Y,Z [up X,Y,Z] [fov DEGREES|ortho HEIGHT]] [section CUT [unfilled]] [mode MODE]",
        summary: "Keep a camera, a section, a view mode and what is hidden now under a name",
        example: "save-view \"Plan\" eye 0,9,0 target 0,0,0 up 0,0,-1 ortho 12 section y<1.2 mode clay",
        parse: |words| Annotation::save_view(words).map(Step::Annotate),
    },
    StepSyntax {
        usage: "view [NAME]",
        summary: "Go to a saved view or a camera, or to the selected one, and hide what it hides",
        example: "view Plan",
        parse: |words| Ok(Step::Annotate(Annotation::View(words.optional_text()))),
    },
    StepSyntax {
        usage: "import FILE...",
        summary: "Add files to the scene, and select them",
        example: "import \"garden chair.obj\"",
        parse: parsers::import,
    },
    StepSyntax {
        usage: "reload [FILE-NAME]",
        summary: "Follow the imported files that have changed, keeping the edits",
        example: "reload",
        parse: |words| Ok(Step::Reload(words.optional_text())),
    },
    StepSyntax {
        usage: "locate-textures FOLDER",
        summary: "Look for missing textures in a folder",
        example: "locate-textures ../maps",
        parse: |words| Ok(Step::LocateTextures(words.text("a folder")?.into())),
    },
];

impl StepSyntax {
    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        let name = match &*name.to_ascii_lowercase() {
            "color" => "colour",
            "center" => "centre",
            _ => name,
        };
        STEPS.iter().find(|step| step.name().eq_ignore_ascii_case(name))
    }
}

impl FromStr for Step {
    type Err = SyntaxError;

    fn from_str(line: &str) -> Parsed<Self> {
        let words = syntax::split_words(line)?;
        let [name, rest @ ..] = &words[..] else { return Err(SyntaxError::new(0..0, "expected a step")) };
        let Some(syntax) = StepSyntax::named(&name.text()) else {
            let guess = syntax::likeliest(&name.text(), STEPS.iter().map(StepSyntax::name));
            let advice = guess.map(|guess| format!(" (did you mean {guess}?)")).unwrap_or_default();
            return Err(name.error(format!("there is no step {:.40}{advice}", printable(&name.text()))));
        };
        let mut arguments = Arguments::new(rest, line.len());
        let step = (syntax.parse)(&mut arguments)?;
        if !arguments.is_empty() {
            return Err(arguments.expected(&format!("nothing more; the form is: {}", syntax.usage)));
        }
        Ok(step)
    }
}

//! Saving a view, and going to one.

use crate::building;
use crate::camera::{Camera, Cut, ViewMode};
use crate::component::SavedView;
use crate::scene::Scene;
use crate::step::prelude::*;
use crate::step::{CUT_FORMS, cut_text, parse_cut};
use crate::views::{self, NamedView};

pub struct SaveView {
    pub name: String,
    /// Without one, it is the scene's.
    pub camera: Option<Camera>,
    pub cut: Option<Cut>,
    pub mode: ViewMode,
    pub colour_by: Option<String>,
}

/// Saves a view of each storey's plan, and goes to the first.
pub struct StoreyPlans;

/// Without a name, it goes to the selected view or camera.
pub struct GoToView(pub Option<String>);

pub(super) const FORMS: &[Form] = &[
    Form::new("save-view NAME [eye X,Y,Z target X,Y,Z [up X,Y,Z] [fov DEGREES|ortho HEIGHT]] [section CUT [unfilled]] [mode MODE] [colour-by NAME]", parse)
        .summary("Keep a camera, a section, a view mode, a colouring and what is hidden now under a name")
        .example("save-view \"Plan\" eye 0,9,0 target 0,0,0 up 0,0,-1 ortho 12 section y<1.2 mode clay"),
    Form::new("view [NAME]", |words| Ok(GoToView(words.optional_text()).into()))
        .summary("Go to a saved view or a camera, or to the selected one, and hide what it hides")
        .example("view Plan"),
    Form::new("storey-plans", |_| Ok(StoreyPlans.into()))
        .summary("Save a view of each storey's plan, under its name, and go to the lowest that has doors")
        .menu(&[MenuItem::new(Menu::Building, "A plan for each storey", "storey-plans")
            .hint("Adds them to the saved views")]),
];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let name = words.until(&["eye", "section", "mode", "colour-by"]).text("a name")?;
    let modes: Vec<_> = ViewMode::ALL.iter().map(|&mode| (mode.name(), mode)).collect();
    let camera = words.after("eye", parse_camera)?;
    let cut = words.after("section", parse_section)?;
    let mode = words.after("mode", |words| words.choice(&modes))?.unwrap_or_default();
    let colour_by = words.after("colour-by", |words| words.text("the name of a column or a property"))?;
    Ok(SaveView { name, camera, cut, mode, colour_by }.into())
}

pub(super) fn parse_section(words: &mut Arguments) -> Parsed<Cut> {
    let mut cut = words.next(CUT_FORMS, |word| parse_cut(&word.text()).ok())?;
    cut.is_filled = !words.keyword("unfilled");
    Ok(cut)
}

/// What follows `eye`.
pub(super) fn camera_text(Camera { eye, target, up, projection }: Camera) -> String {
    let lens = projection_text(projection);
    format!("{} target {} up {} {lens}", vector(eye), vector(target), vector(up))
}

pub(super) fn parse_camera(words: &mut Arguments) -> Parsed<Camera> {
    let (eye, same_point) = (words.vector()?, words.expected("a target that is not the eye"));
    let mut camera = Camera::looking_at(eye, words.required("target", Arguments::vector)?);
    if camera.eye == camera.target {
        return Err(same_point);
    }
    camera.up = words.after("up", Arguments::vector)?.unwrap_or(camera.up);
    camera.projection = words.projection()?.unwrap_or(camera.projection);
    Ok(camera)
}

impl Operation for SaveView {
    fn line(&self) -> String {
        let mode = (self.mode != ViewMode::default()).then(|| self.mode.name());
        let settings = optional("eye ", self.camera.map(camera_text))
            + &optional("section ", self.cut.map(cut_text))
            + &optional("mode ", mode)
            + &optional("colour-by ", self.colour_by.as_deref().map(quote));
        format!("save-view {}{settings}", in_quotes(&self.name))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let scene = target.scene();
        let camera = self.camera.unwrap_or(target.viewpoint.camera);
        let view = SavedView {
            cut: self.cut,
            hidden: hidden_in(scene),
            colour_by: self.colour_by.clone(),
            ..SavedView::new(camera, self.mode.name())
        };
        Ok(Effect::edit(target.document.plan_views(vec![(&self.name, view)])?)
            .revealing_annotation(scene.revision()))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        target.scene().is_isolating().then_some(ISOLATION)
    }
}

fn look(session: &mut Session, camera: Camera, cut: Option<Cut>) {
    session.viewpoint.camera = camera;
    session.viewpoint.cut = cut;
    session.needs_framing = false;
}

/// What isolation has set aside counts as hidden.
fn hidden_in(scene: &Scene) -> Vec<NodeId> {
    let mut hidden = Vec::new();
    scene.walk_nodes(|node| {
        let is_hidden =
            if node.placement.flags.hidden { scene.flags(node.id).hidden } else { !node.placement.visible };
        if is_hidden {
            hidden.push(node.id);
        }
        true
    });
    hidden
}

impl Operation for StoreyPlans {
    fn line(&self) -> String {
        "storey-plans".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed).pace(Pace::Slow("Cutting the storeys"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (scene, up) = (target.scene(), target.up(None));
        let storeys = building::storeys(target.document, up);
        ensure!(!storeys.is_empty(), "The scene has no storeys. An IFC model has them.");
        let plan = |storey: &building::Storey| {
            let camera = building::camera_facing(scene, &storey.cut, -up.unit(), up, target.view_aspect);
            SavedView {
                cut: Some(storey.cut),
                hidden: hidden_in(scene),
                ..SavedView::new(camera, ViewMode::default().name())
            }
        };
        let views: Vec<_> = storeys.iter().map(|storey| (storey.name.as_str(), plan(storey))).collect();
        let entrance = building::entrance(scene, &storeys);
        let (camera, cut) = (views[entrance].1.camera, views[entrance].1.cut);
        let effect = Effect::edit(target.document.plan_views(views)?).revealing_annotation(scene.revision());
        Ok(effect.then(move |workspace| look(&mut workspace.session, camera, cut)))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        target.scene().is_isolating().then_some(ISOLATION)
    }
}

impl Operation for GoToView {
    fn line(&self) -> String {
        format!("view{}", optional("", self.0.as_deref().map(quote)))
    }

    fn rules(&self) -> Rules {
        let needs = if self.0.is_some() { Needs::Nothing } else { Needs::Selection };
        Rules::new(needs, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let id = match (&self.0, target.nodes) {
            (Some(name), _) => Some(views::named(target.scene(), name)?),
            (None, &[only]) => Some(only),
            _ => None,
        };
        let view = id.and_then(|id| NamedView::at(target.scene(), id));
        let NamedView { camera, cut, mode, hidden, colour_by } =
            view.ok_or_else(|| anyhow!("Select one view or camera."))?;
        let mut effect = Effect::default();
        if let Some(hidden) = hidden {
            effect = Effect::edit(target.document.plan_hide_only(&hidden)?);
            if target.scene().is_isolating() {
                effect = effect.then(|workspace| workspace.isolate(false));
            }
        }
        Ok(effect.then(move |workspace| {
            look(&mut workspace.session, camera, cut);
            if let Some(mode) = mode {
                workspace.session.colour_by = colour_by;
                workspace.report(Outcome::ViewMode(mode));
            }
        }))
    }
}

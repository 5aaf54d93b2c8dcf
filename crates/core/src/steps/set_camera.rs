//! Changing the selected cameras.

use crate::camera::Projection;
use crate::component::{Lens, SceneCamera};
use crate::step::prelude::*;
use crate::views::root_scale;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetCamera {
    Projection(Projection),
    /// Both are in metres.
    Near(f64),
    Far(Option<f64>),
}

pub(super) const FORMS: &[Form] =
    &[Form::new("set-camera fov DEGREES|ortho HEIGHT|near METRES|far METRES|far none", parse)
        .summary("Change the selected cameras")
        .example("set-camera fov 60")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let change = if let Some(projection) = words.projection()? {
        SetCamera::Projection(projection)
    } else if words.keyword("near") {
        SetCamera::Near(words.length()?)
    } else if words.keyword("far") {
        SetCamera::Far(if words.keyword("none") { None } else { Some(words.length()?) })
    } else {
        return Err(words.expected("one of fov, ortho, near, far"));
    };
    Ok(change.into())
}

impl Operation for SetCamera {
    fn line(&self) -> String {
        match *self {
            Self::Projection(projection) => format!("set-camera {}", projection_text(projection)),
            Self::Near(metres) => format!("set-camera near {metres}"),
            Self::Far(Some(metres)) => format!("set-camera far {metres}"),
            Self::Far(None) => "set-camera far none".into(),
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let changed = |id| {
            let camera = SceneCamera::clone(&*target.scene().component(id)?);
            Some(match *self {
                Self::Projection(projection) => {
                    camera.with_projection(projection, root_scale(target.scene(), id).max(1e-12).recip())
                }
                Self::Near(near) => SceneCamera { near, ..camera },
                Self::Far(far) => SceneCamera { far, ..camera },
            })
        };
        let cameras = target.with_component::<SceneCamera>();
        ensure!(!cameras.is_empty(), "The selection holds no camera.");
        for SceneCamera { lens, near, far, .. } in cameras.iter().filter_map(|&id| changed(id)) {
            ensure!(far.is_none_or(|far| far > near), "A camera's far limit must lie beyond its near one.");
            ensure!(
                far.is_some() || matches!(lens, Lens::Perspective { .. }),
                "An orthographic camera needs a far limit."
            );
        }
        Ok(Effect::edit(target.document.plan_components(cameras, changed)?))
    }
}

//! Showing a moment of a clip, freezing it, and the weights of morph targets.

use crate::clips;
use crate::component::{GltfNode, MorphWeights};
use crate::format::printable;
use crate::query::position_of_name_or_index;
use crate::scene::Scene;
use crate::step::prelude::*;
use crate::workspace::Transport;

/// A clip and a time in seconds, or with `None` the scene as it is saved. It is no edit.
pub struct Pose(pub Option<(String, f64)>);

pub struct FreezePose;

pub struct Morph {
    /// Its name, or its index from 0.
    pub target: String,
    pub weight: f64,
}

pub(super) const FORMS: &[Form] = &[
    Form::new("pose CLIP|none [at SECONDS]", |words| {
        if words.keyword("none") {
            return Ok(Pose(None).into());
        }
        let clip = words.word("the name or the index of a clip")?;
        Ok(Pose(Some((clip, words.after("at", Arguments::seconds)?.unwrap_or(0.0)))).into())
    })
    .summary("Show a moment of a clip, for later steps to work on. It changes nothing")
    .example("pose Walk at 0.5"),
    Form::new("freeze-pose", |_| Ok(FreezePose.into()))
        .summary("Make plain meshes of the selected figures, or of all, in the pose that is shown")
        .menu(&[MenuItem::new(Menu::Animation, "Freeze the pose", "freeze-pose")
            .hint("The selected figures, or all, become plain meshes without joints or clips")
            .only_if(|session| {
                !session.playback().clips().is_empty() || !session.scene().skins().is_empty()
            })]),
    Form::new("morph TARGET WEIGHT", |words| {
        Ok(Morph { target: words.word("the name of a morph target")?, weight: words.number()? }.into())
    })
    .summary("Set the weight of a morph target of the selected objects, by its name or its index")
    .example("morph Smile 0.5"),
];

impl Operation for Pose {
    fn line(&self) -> String {
        match &self.0 {
            Some((clip, seconds)) if clip.eq_ignore_ascii_case("none") => {
                format!("pose {} at {seconds}", in_quotes(clip))
            }
            Some((clip, seconds)) => format!("pose {} at {seconds}", quote(clip)),
            None => "pose none".into(),
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let moment = match &self.0 {
            Some((clip, seconds)) => Some(clips::named(&target.scene().clips(), clip)?.at(*seconds)),
            None => None,
        };
        Ok(Effect::default().then(move |workspace| workspace.transport(Transport::Show(moment))))
    }
}

impl Operation for FreezePose {
    fn line(&self) -> String {
        "freeze-pose".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::AnySelection, Locks::RefusedByPlan).pace(Pace::Slow("Freezing"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_freeze()?))
    }
}

/// One for each morph target of the node's mesh. One without a name has its index.
pub fn morph_target_names(scene: &Scene, id: NodeId) -> Vec<String> {
    let count = scene.shape(id).map_or(0, |shape| shape.mesh.at_rest().data().morph_targets.len());
    let details = scene.component::<GltfNode>(id);
    let stated = |target| Some(details.as_ref()?.target_name(target)?.to_owned());
    (0..count).map(|target| stated(target).unwrap_or_else(|| target.to_string())).collect()
}

impl Operation for Morph {
    fn line(&self) -> String {
        format!("morph {} {}", quote(&self.target), self.weight)
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Objects, Locks::Objects)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        ensure!(self.weight.abs() <= 1000.0, "A weight must be between -1000 and 1000.");
        let (scene, mut changes) = (target.scene(), Vec::new());
        for &id in target.selected.objects.iter() {
            let names = morph_target_names(scene, id);
            let Some(index) = position_of_name_or_index(&names, &self.target) else { continue };
            let mut weights = scene.component::<MorphWeights>(id).as_deref().cloned().unwrap_or_default();
            weights.node = weights.weights().to_vec();
            weights.node.resize(names.len(), 0.0);
            weights.node[index] = self.weight as f32;
            changes.push((id, weights));
        }
        ensure!(
            !changes.is_empty(),
            "No selected object has a morph target named {}.",
            printable(&self.target)
        );
        Ok(Effect::edit(target.document.plan_morph_weights(changes)))
    }
}

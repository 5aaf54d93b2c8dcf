//! Which clip is shown and at what time, and how far the parts are pulled apart. None of it is an edit.
//!
//! Time stands still during a drag, and while a job works on the scene, so it outdates neither.

use super::{Lane, Workspace};
use crate::asset::{ClipId, Moment};
use crate::camera::Camera;
use crate::clips::{self, showing};
use crate::model::ListedClip;
use crate::scene::{Revision, Scene};
use crate::step::Operation;
use crate::steps::Pose;
use crate::views::{self, NamedView};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    /// Goes to the start of a clip, or with `None` to the scene as it is saved.
    Choose(Option<ClipId>),
    /// Stops at a moment.
    Show(Option<Moment>),
    /// Goes to a time. While it is dragged, the next follows at once.
    Seek {
        seconds: f64,
        is_dragged: bool,
    },
    /// Stops this many frames further on.
    Step(i32),
    Play(bool),
    Loop(bool),
    Speed(f64),
}

pub struct Playback {
    clips: Vec<ListedClip>,
    /// The outline of the scene that `clips` are of.
    listed_at: Revision,
    /// The scene shows it as soon as nothing else is going on.
    moment: Option<Moment>,
    is_playing: bool,
    is_dragged: bool,
    pub loops: bool,
    pub speed: f64,
}

impl Playback {
    /// Clips have no frames of their own, so steps go by this many to a second.
    pub const FRAME_RATE: f64 = 30.0;

    pub(super) fn new(scene: &Scene) -> Self {
        let (clips, listed_at) = (scene.clips(), scene.outline_revision());
        Self { clips, listed_at, moment: None, is_playing: false, is_dragged: false, loops: true, speed: 1.0 }
    }

    pub fn clips(&self) -> &[ListedClip] {
        &self.clips
    }

    /// The one that is shown.
    pub fn clip(&self) -> Option<&ListedClip> {
        self.clips.iter().find(|clip| self.moment.is_some_and(|moment| moment.clip == clip.id()))
    }

    pub fn seconds(&self) -> f64 {
        self.moment.map_or(0.0, |moment| moment.seconds)
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn is_dragged(&self) -> bool {
        self.is_dragged
    }

    /// What a step calls the clip that is shown.
    pub fn reference(&self) -> Option<String> {
        clips::reference(&self.clips, self.moment?.clip)
    }

    /// The line that gives a script the moment that the scene shows.
    pub(super) fn line(&self, scene: &Scene) -> String {
        let shown =
            scene.moment().and_then(|own| Some((clips::reference(&self.clips, own.clip)?, own.seconds)));
        Pose(shown).line()
    }

    /// An edit may have shortened the clip that is shown, or removed it.
    pub(super) fn refresh(&mut self, scene: &Scene) {
        if std::mem::replace(&mut self.listed_at, scene.outline_revision()) != self.listed_at {
            self.clips = scene.clips();
            self.moment = self.clip().map(|clip| clip.at(self.seconds()));
            self.is_playing &= self.moment.is_some();
        }
    }

    /// Without a clip, it is the first that is meant.
    fn go_to(&mut self, seconds: impl FnOnce(f64) -> f64) {
        self.moment = self.clip().or(self.clips.first()).map(|clip| clip.at(seconds(clip.seconds)));
    }

    fn follow(&mut self, request: Transport) {
        let now = self.seconds();
        self.is_dragged = false;
        match request {
            Transport::Choose(clip) => self.moment = clip.map(|clip| Moment { clip, seconds: 0.0 }),
            Transport::Show(moment) => {
                self.moment = moment;
                self.is_playing = false;
            }
            Transport::Seek { seconds, is_dragged } => {
                self.go_to(|_| seconds);
                self.is_dragged = is_dragged;
            }
            Transport::Step(frames) => {
                // From between two frames, the first step leads to one of them.
                let frame = now * Self::FRAME_RATE;
                let from = if frames > 0 { (frame + 1e-6).floor() } else { (frame - 1e-6).ceil() };
                self.go_to(|_| (from + f64::from(frames)) / Self::FRAME_RATE);
                self.is_playing = false;
            }
            Transport::Play(is_playing) => {
                self.go_to(|end| if is_playing && now >= end { 0.0 } else { now });
                self.is_playing = is_playing;
            }
            Transport::Loop(loops) => self.loops = loops,
            Transport::Speed(speed) => self.speed = speed,
        }
        self.is_playing &= self.moment.is_some();
    }
}

impl Workspace {
    pub fn transport(&mut self, request: Transport) {
        self.session.playback.follow(request);
        self.follow_playback();
    }

    /// Lets this much time pass, if a clip plays.
    pub fn advance_playback(&mut self, seconds: f64) {
        let (is_held, playback) = (self.holds_time(), &mut self.session.playback);
        if let Some(end) = playback.clip().map(|clip| clip.seconds).filter(|_| playback.is_playing)
            && !(is_held || playback.is_dragged)
        {
            let later = playback.seconds() + seconds * playback.speed;
            let goes_round = playback.loops && end > 0.0;
            playback.go_to(|_| if goes_round { later % end } else { later });
            playback.is_playing = goes_round || later < end;
        }
        self.follow_playback();
    }

    fn holds_time(&self) -> bool {
        self.session.is_previewing() || self.jobs.is_busy(Lane::Foreground)
    }

    fn follow_playback(&mut self) {
        let playback = &self.session.playback;
        self.show(playback.moment, playback.is_playing || playback.is_dragged);
        if !self.holds_time() && !self.session.scene().is_moving() {
            self.show_explosion(self.session.explosion.unwrap_or(0.0));
        }
    }

    /// Turns the exploded view on with this [amount](Scene::explosion), or off.
    pub fn explode(&mut self, amount: Option<f64>) {
        self.session.explosion = amount;
        self.follow_playback();
        self.session.ground = super::ground_height(self.session.scene(), self.session.viewpoint.up);
    }

    fn show_explosion(&mut self, amount: f64) {
        if amount != self.session.scene().explosion() {
            self.session.document.explode(amount);
            self.session.refresh();
        }
    }

    /// Gives the moment that is due its exact bounds and the parts their true places, which steps go by.
    pub(super) fn settle_pose(&mut self) {
        self.show_explosion(0.0);
        self.show(self.session.playback.moment, false);
    }

    fn show(&mut self, moment: Option<Moment>, is_moving: bool) {
        let scene = self.session.scene();
        if (moment, is_moving) == (scene.moment(), scene.is_moving()) || self.holds_time() {
            return;
        }
        let session = &mut self.session;
        let camera_of = |scene: &Scene, id| NamedView::at(scene, id).map(|view| view.camera);
        let is_in_use = |&id: &_| {
            camera_of(session.scene(), id).is_some_and(|own| is_same(&own, &session.viewpoint.camera))
        };
        let looked_through = views::cameras(session.scene()).into_iter().find(is_in_use);
        session.document.show(moment.map(|moment| showing(moment, is_moving)));
        if let Some(camera) = looked_through.and_then(|id| camera_of(session.scene(), id)) {
            session.viewpoint.camera = camera;
        }
        session.refresh();
    }
}

fn is_same(one: &Camera, other: &Camera) -> bool {
    one.eye.distance(other.eye) <= 1e-6 * one.focus_distance()
        && one.axes()[2].abs_diff_eq(other.axes()[2], 1e-6)
}

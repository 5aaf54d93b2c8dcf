//! What a scene says of the building in it: its storeys, its rooms, its own axes and north.

use glam::{DMat3, DQuat, DVec2, DVec3};

use crate::camera::{Camera, Cut, CutShape, Projection, Side, UpAxis};
use crate::component::Properties;
use crate::document::Document;
use crate::geometry::Aabb;
use crate::scene::{NodeId, Scene};

pub(crate) const STOREY: &str = "IfcBuildingStorey";
/// How far above a floor its plan is cut, in metres.
const PLAN_HEIGHT: f64 = 1.2;

pub struct Storey {
    pub id: NodeId,
    /// Its own, with a number if an earlier storey has that too.
    pub name: String,
    /// The section that gives its plan.
    pub cut: Cut,
}

fn nodes_where(scene: &Scene, holds: impl Fn(&Properties) -> bool) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    scene.for_components(|id, properties: &Properties, _| {
        if holds(properties) {
            nodes.push(id);
        }
    });
    nodes.sort_unstable();
    nodes
}

/// Whether the node has properties, and `holds` for them.
pub(crate) fn node_is(scene: &Scene, id: NodeId, holds: impl Fn(&Properties) -> bool) -> bool {
    scene.component::<Properties>(id).is_some_and(|properties| holds(&properties))
}

/// The bodies of the rooms, be they hidden or not.
pub fn rooms(scene: &Scene) -> Vec<NodeId> {
    let mut rooms = nodes_where(scene, Properties::is_room);
    rooms.retain(|&id| scene.shape(id).is_some());
    rooms
}

pub fn shows_rooms(scene: &Scene) -> bool {
    rooms(scene).into_iter().any(|id| !scene.flags(id).hidden)
}

/// From the lowest up.
pub fn storeys(document: &Document, up: UpAxis) -> Vec<Storey> {
    let scene = document.scene();
    let level_of = |id: NodeId| {
        let stated =
            scene.component::<Properties>(id)?.get(Properties::LEVEL).and_then(|level| level.as_f64());
        // Where a storey states no level, its lowest wall tells it.
        let level = stated.map(|level| scene.placement(id).world.transform_point3(DVec3::Z * level));
        let lowest = || {
            let mut walls = scene.subtrees(&[id]);
            walls.retain(|&id| node_is(scene, id, is_wall));
            Some(scene.bounds_of(&walls)).filter(|bounds| !bounds.is_empty()).map(|bounds| bounds.min)
        };
        Some((id, level.or_else(lowest)?.dot(up.unit())))
    };
    let groups = nodes_where(scene, |properties| properties.ifc_class() == Some(STOREY));
    let mut levels: Vec<_> =
        groups.into_iter().filter(|&id| scene.shape(id).is_none()).filter_map(level_of).collect();
    levels.sort_by(|a, b| a.1.total_cmp(&b.1));
    let usual = PLAN_HEIGHT / document.metres_per_unit().unwrap_or(1.0);
    let storey = |&(id, level): &(NodeId, f64)| {
        // A low storey, such as that of the foundations, is cut below the next one.
        let next = levels.iter().find(|&&(_, other)| other > level + usual / 4.0);
        let to_next = next.map_or(f64::INFINITY, |&(_, other)| other - level);
        let height = if to_next > usual * 1.5 { usual } else { to_next / 2.0 };
        let height = crate::units::without_noise(level + height);
        let namesakes = levels
            .iter()
            .take_while(|(other, _)| *other != id)
            .filter(|(other, _)| scene.name(*other) == scene.name(id));
        let name = match namesakes.count() {
            0 => scene.name(id).to_string(),
            count => format!("{} ({})", scene.name(id), count + 1),
        };
        Storey { id, name, cut: Cut::filled(CutShape::plane(up.unit() * height, -up.unit())) }
    };
    levels.iter().map(storey).collect()
}

/// Which of the storeys is the lowest with doors, or else the lowest.
pub fn entrance(scene: &Scene, storeys: &[Storey]) -> usize {
    let is_door = |id| node_is(scene, id, is_door);
    storeys.iter().position(|storey| scene.subtrees(&[storey.id]).into_iter().any(is_door)).unwrap_or(0)
}

pub(crate) fn is_door(properties: &Properties) -> bool {
    properties.ifc_class().is_some_and(|class| class.starts_with("IfcDoor"))
}

fn is_wall(properties: &Properties) -> bool {
    properties.ifc_class().is_some_and(|class| class.starts_with("IfcWall"))
}

pub(crate) fn project_of(scene: &Scene) -> Option<NodeId> {
    nodes_where(scene, |properties| properties.ifc_class() == Some("IfcProject")).first().copied()
}

/// The project's name with its file's, if the scene has a building.
pub fn project_name(scene: &Scene) -> Option<String> {
    let (project, file) = project_of(scene).map(|id| (scene.component::<Properties>(id), scene.name(id)))?;
    Some(project?.text("Project").map_or(file.to_string(), |name| format!("{name} ({file})")))
}

/// The project's origin, or the first wall's if that is far off, as the origin of a map is.
pub fn origin(scene: &Scene) -> DVec3 {
    let origin_of = |id: NodeId| scene.placement(id).world.translation;
    let (project, bounds) = (project_of(scene).map_or(DVec3::ZERO, origin_of), scene.bounds());
    let is_far = !bounds.is_empty() && bounds.distance_to(project) > 100.0 * bounds.diagonal();
    nodes_where(scene, is_wall).first().filter(|_| is_far).map_or(project, |&wall| origin_of(wall))
}

/// The turn about the up axis that takes the world's axes to the building's. Those are its project's, or
/// the nearest to them that most of its walls follow.
pub fn turn(scene: &Scene, up: UpAxis) -> DMat3 {
    let back = up.unit().cross(DVec3::X);
    let flat = |way: DVec3| DVec2::new(way.x, way.dot(back));
    let stated = project_of(scene).and_then(|id| flat(scene.placement(id).world.x_axis).try_normalize());
    let stated = stated.map_or(0.0, DVec2::to_angle);
    // The length of wall that runs within a quarter turn of the project's axis, for each hundredth of a degree.
    let mut lengths = std::collections::BTreeMap::<i64, (f64, f64)>::new();
    scene.for_components(|_, properties: &Properties, placement| {
        if is_wall(properties) && !placement.bounds.is_empty() {
            let quarters = (flat(placement.world.x_axis).to_angle() - stated) / std::f64::consts::FRAC_PI_2;
            let angle = (quarters - quarters.round()) * std::f64::consts::FRAC_PI_2;
            lengths.entry((angle.to_degrees() * 100.0).round() as i64).or_insert((0.0, angle)).0 +=
                flat(placement.bounds.size()).length();
        }
    });
    let commonest = lengths.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, angle)| angle);
    let angle = stated + commonest;
    if angle.abs() < 1e-7 { DMat3::IDENTITY } else { DMat3::from_axis_angle(up.unit(), angle) }
}

/// The way to north, if the scene has a building. On a map that is up the Y axis.
pub fn north(scene: &Scene, up: UpAxis) -> Option<DVec3> {
    let project = project_of(scene)?;
    let stated =
        scene.component::<Properties>(project)?.get("TrueNorth").and_then(|degrees| degrees.as_f64());
    let in_project = stated.map(|degrees| DQuat::from_rotation_z(degrees.to_radians()) * DVec3::Y);
    let in_world = |way| scene.placement(project).world.transform_vector3(way);
    Some(in_project.map_or(Side::Back.direction(up), in_world))
}

/// A camera that looks straight at a cut, without perspective and square to the building. Of a box it
/// faces the side that is most nearly along `forward`. It leaves room for dimensions.
pub fn camera_facing(scene: &Scene, cut: &Cut, forward: DVec3, up: UpAxis, aspect: f64) -> Camera {
    let forward = cut.plane_facing(forward).normal;
    let top = if forward.dot(up.unit()).abs() > 0.999 {
        turn(scene, up) * Side::Back.direction(up)
    } else {
        up.unit()
    };
    let projection = Projection::Orthographic { height: 1.0 };
    let mut camera = Camera { eye: -forward, target: DVec3::ZERO, up: top, projection };
    let [right, top, _] = camera.axes();
    let axes = DMat3::from_cols(right, top, -forward);
    let slices = scene.slices(cut);
    let lines = slices.objects().into_iter().flat_map(|id| slices.of(id)).flat_map(|slice| slice.segments());
    let mut points: Vec<_> = lines.flatten().collect();
    if points.is_empty() && !scene.bounds().is_empty() {
        points.extend(scene.bounds().corners());
    }
    let bounds = Aabb::of_points(points.into_iter().map(|point| axes.transpose() * point));
    if !bounds.is_empty() {
        camera.translate(axes * bounds.center());
        let height = 1.45 * bounds.size().y.max(bounds.size().x / aspect);
        camera.projection = Projection::Orthographic { height: if height > 0.0 { height } else { 1.0 } };
    }
    camera.clear_of(scene.bounds())
}

"""Time one peer on one file, and print seconds as JSON: peer.py rapidobj|f3d|f3d-playing|bpy|bpy-converting FILE
or peer.py pymeshlab FILE SIMPLIFIED, where the last is Pluck's simplified copy of the file.

Importing the peer is not timed.
"""

import importlib
import json
import os
import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any

Figures = dict[str, float]


def seconds(*steps: Callable[[], object]) -> float:
    began = perf_counter()
    for step in steps:
        step()
    return perf_counter() - began


def time_rapidobj(rapidobj: Any, file: str) -> Figures:
    return {"parse": seconds(lambda: rapidobj.parse_obj(file))}


def time_f3d(f3d: Any, file: str, width: str = "1280", height: str = "720") -> Figures:
    engine = f3d.Engine.create(True)
    window = engine.window
    window.size = (int(width), int(height))
    first_picture = seconds(lambda: engine.scene.add(file), window.render_to_image)
    frames = [seconds(lambda: window.camera.azimuth(5), window.render_to_image) for _ in range(5)]
    return {"first_picture": first_picture, "frame": median(frames)}


def time_f3d_playing(f3d: Any, file: str) -> Figures:
    engine = f3d.Engine.create(True)
    engine.window.size = (1280, 720)
    engine.scene.add(file)
    engine.window.render_to_image()
    frames = [seconds(lambda: engine.scene.animation.load_time(step / 30), engine.window.render_to_image) for step in range(1, 6)]
    return {"frame": median(frames)}


def time_blender_converting(bpy: Any, file: str) -> Figures:
    """Writes the GLB as an FBX beside it, and times the way back."""
    stem = os.path.splitext(file)[0]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=file, disable_bone_shape=True)
    bpy.ops.export_scene.fbx(filepath=stem + ".fbx", bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    read, write = bpy.ops.wm.fbx_import, bpy.ops.export_scene.gltf
    return {"convert": seconds(lambda: read(filepath=stem + ".fbx"), lambda: write(filepath=stem + "-blender.glb"))}


def time_blender(bpy: Any, file: str) -> Figures:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    figures = {"import": seconds(lambda: bpy.ops.wm.obj_import(filepath=file), bpy.context.evaluated_depsgraph_get)}
    scene, graph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    vector = importlib.import_module("mathutils").Vector
    back = vector((300, 200, 400))
    aim = scene.objects[0].matrix_world @ scene.objects[0].data.vertices[0].co
    # The first cast builds Blender's trees, and is left out.
    casts = [seconds(lambda: scene.ray_cast(graph, aim + back, -back.normalized())) for _ in range(6)]
    search = seconds(lambda: bpy.ops.object.select_pattern(pattern=f"*{scene.objects[0].name}*"))
    select_all = seconds(lambda: bpy.ops.object.select_all(action="SELECT"), bpy.context.view_layer.update)
    move = seconds(lambda: bpy.ops.transform.translate(value=(1, 0, 0)), bpy.context.view_layer.update)
    return {**figures, "ray": median(casts[1:]), "move": move, "search": search, "select_all": select_all}


def time_meshlab(pymeshlab: Any, file: str, simplified: str) -> Figures:
    meshes = pymeshlab.MeshSet()
    load = seconds(lambda: meshes.load_new_mesh(file))
    topology = seconds(meshes.get_topological_measures)
    meshes.generate_copy_of_current_mesh()
    decimation = seconds(lambda: meshes.meshing_decimation_quadric_edge_collapse(targetperc=0.1))
    meshes.load_new_mesh(simplified)

    def distance(result: int) -> float:
        """The greater of both ways, over a million points of the faces and as many vertices."""
        ways = [meshes.get_hausdorff_distance(sampledmesh=one, targetmesh=other, sampleface=True, samplenum=1_000_000)
                for one, other in ((0, result), (result, 0))]
        return float(max(way["max"] for way in ways))

    return {"topology": load + topology, "decimation": load + decimation, "distance": distance(1), "our_distance": distance(2)}


if __name__ == "__main__":
    _, name, *paths = sys.argv
    timers: dict[str, Callable[..., Figures]] = {
        "rapidobj": time_rapidobj, "f3d": time_f3d, "bpy": time_blender, "pymeshlab": time_meshlab,
        "f3d-playing": time_f3d_playing, "bpy-converting": time_blender_converting}
    print(json.dumps(timers[name](importlib.import_module(name.partition("-")[0]), *paths)), flush=True)
    os._exit(0)  # A tidy exit would have Blender free every object, which takes minutes.

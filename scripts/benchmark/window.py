"""Times the real window from outside, on a virtual screen whose pixels are a file. Needs Xvfb and xdotool."""

import mmap
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, sleep

WIDTH, HEIGHT = 1400, 900
# The middle of the viewport, in a window of the usual size.
WATCHED_ROWS, WATCHED_COLUMNS = range(200, 620, 10), range(400, 880, 10)
# A picture counts as the first once it has come this much of the way from a black screen to the last.
LIKENESS = 0.85
# Part of the scene shows once this share of the pixels is brighter than an empty viewport's grid.
LIT_SHARE, GRID_BRIGHTNESS = 0.05, 110
DRAG_SECONDS = 4
LONGEST_WAIT = 600


@dataclass
class Picture:
    time: float
    colours: bytes

    def distance_to(self, other: "Picture") -> int:
        return sum(abs(ours - theirs) for ours, theirs in zip(self.colours, other.colours))

    def shows_something(self) -> bool:
        return sum(value > GRID_BRIGHTNESS for value in self.colours) > LIT_SHARE * len(self.colours)


class Window:
    def __init__(self, pixels: mmap.mmap, environment: dict[str, str], process: "subprocess.Popen[bytes]") -> None:
        self.pixels, self.environment, self.process = pixels, environment, process
        self.pictures = [self.look()]

    def look(self) -> Picture:
        first = len(self.pixels) - WIDTH * HEIGHT * 4 + WATCHED_COLUMNS.start * 4
        length, step = len(WATCHED_COLUMNS) * WATCHED_COLUMNS.step * 4, WATCHED_COLUMNS.step * 4
        starts = (first + row * WIDTH * 4 + channel for row in WATCHED_ROWS for channel in range(3))
        return Picture(perf_counter(), b"".join(self.pixels[start:start + length:step] for start in starts))

    def watch(self) -> None:
        """Waits a moment, and notes the picture if it is a new one."""
        sleep(0.004)
        if self.look().colours != self.pictures[-1].colours:
            sleep(0.004)  # The screen may have been caught half drawn.
            self.pictures.append(self.look())

    def busy_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def wait_until_idle(self) -> None:
        """Until a second passes in which Pluck does next to nothing, so that background work is done too."""
        deadline = perf_counter() + LONGEST_WAIT
        while perf_counter() < deadline:
            before, end = self.busy_seconds(), perf_counter() + 1
            while perf_counter() < end:
                self.watch()
            if self.busy_seconds() - before < 0.03:
                return
        raise TimeoutError("the window never came to rest")

    def send(self, commands: str) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(["xdotool", *commands.split()], env=self.environment)

    def orbit_frame(self) -> float:
        self.send("mousemove 640 400 sleep 0.3 mousedown 3 sleep 0.1 mousemove_relative 12 0").wait()
        self.pictures = [self.look()]
        drag = self.send("mousemove_relative 1 0 sleep 0.01 " * DRAG_SECONDS * 100)
        while drag.poll() is None:
            self.watch()
        frame = (perf_counter() - self.pictures[0].time) / max(len(self.pictures) - 1, 1)
        self.send("mouseup 3").wait()
        self.wait_until_idle()
        return frame

    def playing_frame(self) -> float:
        self.send("key space sleep 1").wait()
        self.pictures = [self.look()]
        while perf_counter() < self.pictures[0].time + DRAG_SECONDS:
            self.watch()
        return DRAG_SECONDS / max(len(self.pictures) - 1, 1)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


@contextmanager
def running(process: "subprocess.Popen[bytes]") -> Iterator["subprocess.Popen[bytes]"]:
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def opened(pluck: Path, scene: Path) -> Iterator[Window]:
    """With default settings."""
    with tempfile.TemporaryDirectory() as folder:
        screen = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nocursor", "-fbdir", folder]
        # Otherwise the server starts afresh when xdotool ends, with the pointer over the scene.
        screen.append("-noreset")
        with running(subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)) as server:
            assert server.stdout
            environment = {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}"}
            environment.pop("WAYLAND_DISPLAY", None)
            environment.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder, XDG_RUNTIME_DIR=folder)
            with open(Path(folder, "Xvfb_screen0"), "rb") as file:
                pixels = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            subprocess.run(["xdotool", "mousemove", str(WIDTH - 1), str(HEIGHT - 1)], env=environment, check=True)
            with running(subprocess.Popen([pluck, scene], env=environment, stderr=subprocess.DEVNULL)) as process:
                yield Window(pixels, environment, process)


def measure_window(pluck: Path, scene: Path) -> dict[str, float]:
    """In seconds and megabytes."""
    with opened(pluck, scene) as window:
        return drive(window)


def drive(window: Window) -> dict[str, float]:
    window.wait_until_idle()
    blank, last = window.pictures[0], window.pictures[-1]
    limit = (1 - LIKENESS) * blank.distance_to(last)
    first = next(picture for picture in window.pictures if picture.distance_to(last) <= limit)
    figures = {"first_picture": first.time - blank.time, "whole_picture": last.time - blank.time}
    partial = next((picture for picture in window.pictures if picture.shows_something()), first)
    figures["first_part"] = min(partial.time, first.time) - blank.time

    window.send("search --onlyvisible --name Pluck windowfocus").wait()
    figures["orbit_frame"] = window.orbit_frame()
    figures["window_memory"] = window.peak_megabytes()
    window.send("key ctrl+a").wait()
    window.wait_until_idle()
    figures["selected_frame"] = window.orbit_frame()
    return figures

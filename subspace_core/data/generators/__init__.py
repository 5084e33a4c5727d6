"""The list of generators: seeded datasets with true labels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from subspace_core.data.dataset import Dataset
from subspace_core.data.generators import gaussians, manifolds, subspaces, vision
from subspace_core.errors import InputError
from subspace_core.parameters import RANDOM_STATE, Parameter, resolve
from subspace_core.wording import listed


@dataclass(frozen=True)
class Generator:
    title: str
    idea: str
    make: Callable[..., Dataset]
    own_parameters: tuple[Parameter, ...]
    seed: int = 0
    method: str = ""  # the method that it was made to show

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (*self.own_parameters, replace(RANDOM_STATE, default=self.seed))


def _points(default: int) -> Parameter:
    return Parameter("n_points", "Points", "In all.", default, low=20, high=1_000_000, usual=(100, 20_000), scale="log")


def _count(name: str, title: str, help: str, default: int, low: int, high: int) -> Parameter:
    return Parameter(name, title, help, default, low=low, high=high)


def _noise(default: float, usual: float, help: str = "The standard deviation added to each coordinate.") -> Parameter:
    return Parameter("noise", "Noise", help, default, "float", high=1e6, usual=(0, usual))


def _share(name: str, title: str, help: str) -> Parameter:
    return Parameter(name, title, help, 0, "float", high=0.5, advanced=True)


def _ambient(default: int, low: int, high: int) -> Parameter:
    return Parameter(
        "ambient_dim", "Ambient dimension", "The number of columns.", default, low=low, high=high, scale="log"
    )


def _union(title: str, idea: str, **defaults: Any) -> Generator:
    each = "One number for all subspaces, or one for each."
    parameters = (
        _count("n_subspaces", "Subspaces", "How many subspaces there are.", 5, 1, 30),
        replace(_ambient(30, 2, 10_000), usual=(2, 1000)),
        Parameter("dims", "Dimension of each", each, (4,), "ints", low=1, high=100),
        Parameter("n_points", "Points on each", each, (100,), "ints", low=2, high=200_000),
        Parameter(
            "angle",
            "Smallest angle",
            "The smallest principal angle between any two subspaces, in degrees.",
            None,
            "float",
            low=1,
            high=90,
            if_none="random",
        ),
        _noise(0.05, 1, "The typical length of the noise; points have length up to 1."),
        Parameter("affine", "Affine", "Move each subspace away from the origin.", False, "bool", advanced=True),
        _share("outliers", "Outliers", "The share of rows that lie on no subspace. Their label is −1."),
        _share("corrupted", "Corrupted entries", "The share of cells replaced by gross errors."),
        _share("missing", "Missing entries", "The share of cells left empty."),
    )
    chosen = tuple(replace(p, default=defaults.get(p.name, p.default)) for p in parameters)
    return Generator(title, idea, subspaces.subspaces, chosen, defaults.get("random_state", 0), "ssc")


GENERATORS = {
    "three-subspaces": _union(
        "Three subspaces in 3D",
        "A plane and two lines that meet at the origin.",
        n_subspaces=3,
        ambient_dim=3,
        dims=(2, 1, 1),
        n_points=(200, 60, 60),
        angle=45,
        noise=0.01,
        random_state=1,  # the plane faces the opening camera
    ),
    "subspaces": _union("Union of subspaces", "Several flats in a space too large to see whole."),
    "fan": Generator(
        "Fan of subspaces",
        "Three subspaces, each inside the sum of the other two: the hard case for SSC.",
        subspaces.fan,
        (
            Parameter("angle", "Angle", "From the middle subspace to each other one, in degrees.", 30, "float", 1, 60),
            replace(_count("n_points", "Points on each", "All have unit length.", 64, 2, 2000), usual=(3, 200)),
            _count("dim", "Dimension of each", "Together they span twice as many dimensions.", 4, 1, 20),
            _ambient(50, 2, 200),
        ),
        method="ssc",
    ),
    "swiss-roll": Generator(
        "Swiss roll",
        "A flat sheet, rolled up.",
        manifolds.swiss_roll,
        (_points(1500), Parameter("hole", "Hole", "Cut a window out of the sheet.", False, "bool"), _noise(0, 1)),
    ),
    "s-curve": Generator("S-curve", "A flat sheet, bent twice.", manifolds.s_curve, (_points(1500), _noise(0, 0.2))),
    "trefoils": Generator(
        "Two trefoils",
        "Two knots so close that some nearest neighbours lie on the wrong one.",
        manifolds.trefoils,
        (
            _points(200),
            _ambient(3, 3, 100),
            Parameter("shift", "Shift", "How far the second knot is moved.", 3.8, "float", high=8),
            _noise(0.001, 0.1),
        ),
        method="smce",
    ),
    "rings": Generator(
        "Rings",
        "Circles around one centre, which no straight cut separates.",
        manifolds.rings,
        (_points(600), _count("n_rings", "Rings", "How many rings there are.", 2, 1, 6), _noise(0.03, 0.2)),
    ),
    "moons": Generator("Moons", "Two interlocking arcs.", manifolds.moons, (_points(600), _noise(0.05, 0.3))),
    "blobs": Generator(
        "Blobs",
        "Round clumps, as k-means expects.",
        manifolds.blobs,
        (_points(600), _count("n_blobs", "Blobs", "How many clumps.", 4, 2, 20), _ambient(2, 1, 100), _noise(0.1, 0.5)),
    ),
    "cigars": Generator(
        "Two cigars",
        "Two long classes side by side: the direction of most variance does not tell them apart.",
        gaussians.cigars,
        (
            _points(300),
            Parameter("stretch", "Stretch", "A class's length over its width.", 5, "float", 1, 10),
            Parameter("gap", "Gap", "Between the classes' centres, in standard deviations.", 5, "float", high=20),
        ),
    ),
    "exam-marks": Generator(
        "Exam marks", "Made-up marks in six exams, driven by two hidden factors.", gaussians.exam_marks, (_points(500),)
    ),
    "line-with-strays": Generator(
        "Line with strays",
        "Points near a line, and a clump of outliers that you place.",
        gaussians.line_with_strays,
        (
            replace(_points(150), help="The ordinary ones."),
            _count("n_strays", "Strays", "How many points the clump has.", 5, 1, 40),
            Parameter("along", "Along the line", "The clump's place, in standard deviations.", 4, "float", high=6),
            Parameter("off", "Off the line", "The clump's distance from it, in the same units.", 2, "float", high=3),
        ),
        method="pca-outliers",
    ),
    "shaded-shapes": Generator(
        "Shaded shapes",
        "Images of solids under changing light; each solid's images lie near one subspace.",
        vision.shaded_shapes,
        (
            _count("n_shapes", "Shapes", "How many solids there are.", 6, 1, 8),
            _count("n_lights", "Lights", "Images of each solid.", 60, 5, 300),
            _count("size", "Image size", "Pixels along each side.", 32, 12, 64),
            Parameter("light_angle", "Light angle", "The light's largest tilt, in degrees.", 70, "float", 1, 90),
            _noise(0.01, 0.3, "The standard deviation, as a share of white."),
        ),
        method="ssc",
    ),
    "rigid-motions": Generator(
        "Rigid motions",
        "Points tracked on moving bodies; each body's tracks span four dimensions.",
        vision.rigid_motions,
        (
            _count("n_motions", "Bodies", "How many bodies move.", 3, 1, 8),
            _count("n_points", "Points on each", "Tracks on each body.", 80, 10, 500),
            _count("n_frames", "Frames", "The length of each track.", 30, 3, 100),
            _noise(0.3, 3, "The tracker's error, in pixels."),
        ),
    ),
    "video-shots": Generator(
        "Video shots",
        "The frames of a short film; each shot stays near one subspace.",
        vision.video_shots,
        (
            _count("n_shots", "Shots", "How many shots there are.", 5, 1, 12),
            _count("n_frames", "Frames in a shot", "On average.", 40, 5, 200),
            _noise(0.01, 0.3, "The standard deviation, as a share of white."),
        ),
    ),
}


def generate(name: str, **parameters: Any) -> Dataset:
    """Return the dataset that the generator `name` makes. Equal parameters and `random_state` give equal data."""
    if name not in GENERATORS:
        raise InputError(f"There is no generator {name!r}; choose from {listed(GENERATORS, most=20)}.")
    generator = GENERATORS[name]
    values = resolve(name, generator.parameters, parameters)
    origin = {"generator": name, "options": dict(values)}
    return generator.make(np.random.default_rng(values.pop("random_state")), **values).replace(
        name=generator.title, origin=origin
    )

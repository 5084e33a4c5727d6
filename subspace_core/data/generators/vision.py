"""Images, tracks and video whose subspaces come from the physics of light and motion."""

import numpy as np
import pandas as pd
from scipy import ndimage
from scipy.spatial.transform import Rotation

from subspace_core.arrays import Array, unit_rows
from subspace_core.data.dataset import Dataset


def _heights(size: int) -> dict[str, Array]:
    """Each shape's height above the image plane; zero or less is background."""
    v, u = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    r = np.hypot(u, v)
    sides = np.array([u * np.cos(a) + v * np.sin(a) for a in np.pi / 2 + np.arange(6) * np.pi / 3])
    return {
        "sphere": np.sqrt(np.maximum(0.8 - r**2, 0)),
        "pyramid": 0.85 - np.maximum(abs(u), abs(v)),
        "torus": np.sqrt(np.maximum(0.1 - (r - 0.6) ** 2, 0)),
        "star": 0.65 + 0.3 * np.cos(5 * np.arctan2(u, -v)) - r,
        "gem": np.minimum(0.8 - sides.max(axis=0), 0.4),
        "vase": np.sqrt(np.maximum((0.5 + 0.22 * np.sin(4 * v)) ** 2 - u**2, 0)) * (abs(v) < 0.9),
        "cone": 0.9 - r,
        "cross": np.minimum(0.35 - np.minimum(abs(u), abs(v)), 0.95 - np.maximum(abs(u), abs(v))),
    }


def shaded_shapes(
    rng: np.random.Generator, n_shapes: int, n_lights: int, size: int, light_angle: float, noise: float
) -> Dataset:
    """Matt shapes, each under many distant lights. But for its shadows, a shape's images span 3 dimensions."""
    tilt = np.radians(light_angle) * np.sqrt(rng.random((n_shapes, n_lights)))
    bearing = rng.uniform(0, 2 * np.pi, tilt.shape)
    lights = np.stack([np.sin(tilt) * np.cos(bearing), np.sin(tilt) * np.sin(bearing), np.cos(tilt)], axis=-1)
    heights, images = _heights(2 * size), []
    for height, own_lights in zip(heights.values(), lights, strict=False):
        down, right = np.gradient(np.maximum(height, 0), 1 / size)
        normals = unit_rows(np.c_[-right.ravel(), -down.ravel(), np.ones(height.size)]) * (height.reshape(-1, 1) > 0)
        images.append(np.maximum(own_lights @ normals.T, 0).reshape(-1, size, 2, size, 2).mean(axis=(2, 4)))
    X = np.concatenate(images).reshape(-1, size * size)
    X = 255 * np.clip(X + noise * rng.normal(size=X.shape), 0, 1)
    y = np.repeat(list(heights)[:n_shapes], n_lights)
    meta = pd.DataFrame({"light tilt": np.degrees(tilt.ravel()), "light bearing": np.degrees(bearing.ravel())})
    order = rng.permutation(len(X))
    meta = meta.iloc[order].reset_index(drop=True)
    return Dataset(X[order], y[order], "images", image_shape=(size, size), meta=meta, label_name="shape")


def rigid_motions(rng: np.random.Generator, n_motions: int, n_points: int, n_frames: int, noise: float) -> Dataset:
    """Points on rigid bodies, seen by an affine camera. A body's tracks span at most 4 dimensions."""
    time = np.linspace(0, 1, n_frames)[:, None]
    bodies = []
    for _ in range(n_motions):
        shape = rng.uniform(-1, 1, (n_points, 3)) * rng.uniform(40, 90, 3)
        cameras = Rotation.from_rotvec(time * rng.normal(0, 0.7, 3) + time**2 * rng.normal(0, 0.4, 3)).as_matrix()
        path = rng.normal((320, 240), 25) + time * rng.normal(0, 35, 2)
        path += np.sin(time * rng.uniform(3, 9, 2)) * rng.normal(0, 12, 2)
        bodies.append((np.einsum("fij,pj->pfi", cameras[:, :2], shape) + path).reshape(n_points, -1))
    X = np.vstack(bodies)
    names = [f"{axis}{frame + 1}" for frame in range(n_frames) for axis in "xy"]
    y = np.repeat(np.arange(n_motions), n_points)
    return Dataset(X + noise * rng.normal(size=X.shape), y, "tracks", feature_names=names, label_name="motion")


def video_shots(rng: np.random.Generator, n_shots: int, n_frames: int, noise: float) -> Dataset:
    """In each shot the camera pans slowly over a landscape of its own, while a ball crosses it."""
    height, width = 27, 48
    v, u = np.mgrid[:height, :width].astype(float)
    lengths = np.maximum(rng.uniform(0.6, 1.4, n_shots) * n_frames, 2).astype(int)
    frames = []
    for length in lengths:
        scene = ndimage.gaussian_filter(rng.normal(size=(64, 64)), rng.uniform(2, 5, 2), mode="wrap")
        scene = 0.5 + 0.35 * np.tanh(scene / scene.std())
        pan, start, end = rng.normal(0, 3, 2), *rng.uniform(0, (height, width), (2, 2))
        for time in np.linspace(0, 1, length):
            frame = ndimage.map_coordinates(scene, (v + pan[0] * time, u + pan[1] * time), order=1, mode="grid-wrap")
            row, column = start + (end - start) * time
            frames.append(np.maximum(frame, np.clip(3.5 - np.hypot(v - row, u - column), 0, 1)).ravel())
    X = 255 * np.clip(frames + noise * rng.normal(size=(len(frames), height * width)), 0, 1)
    y = np.repeat(np.arange(n_shots), lengths)
    meta = pd.DataFrame({"frame": np.arange(len(X))})
    return Dataset(X, y, "video", image_shape=(height, width), meta=meta, label_name="shot")

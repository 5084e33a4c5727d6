"""The figures that a lesson's file can name."""

from subspace_core.lessons.scene import Scene
from subspace_core.lessons.scenes import (
    damage,
    factors,
    general,
    geodesics,
    graph_cut,
    hulls,
    kernel,
    knots,
    outlier_map,
    physics,
    projections,
    self_expression,
    three_steps,
)

SCENES: dict[str, Scene] = {
    "result": general.RESULT,
    "variance": projections.VARIANCE,
    "discriminant": projections.DISCRIMINANT,
    "factors": factors.FACTORS,
    "kernel": kernel.KERNEL,
    "geodesics": geodesics.GEODESICS,
    "three-steps": three_steps.THREE_STEPS,
    "graph-cut": graph_cut.GRAPH_CUT,
    "self-expression": self_expression.SELF_EXPRESSION,
    "hulls": hulls.HULLS,
    "damage": damage.DAMAGE,
    "lighting": physics.LIGHTING,
    "motion": physics.MOTION,
    "knots": knots.KNOTS,
    "outlier-map": outlier_map.OUTLIER_MAP,
}

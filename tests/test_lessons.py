import re

import numpy as np
import plotly.graph_objects as go
import pytest

import subspace_core as sc
from subspace_app import ASSETS, ROOT
from subspace_core.lessons import lesson_files, read_lesson
from subspace_core.lessons.scenes import hulls
from subspace_core.studies import hopkins, smce

FILES = lesson_files(ASSETS / "lessons")
EXAMPLE = re.search(r"```toml\n(.*?)```", (ROOT / "docs/learn.md").read_text(encoding="utf-8"), re.DOTALL)[1]


def answer(name, case=0, **values):
    case = read_lesson(FILES[name]).cases[case]
    names = {control.name.split(".")[1]: control.name for control in case.controls}
    return case.answer({names[name]: value for name, value in values.items()})


def numbers(name, case=0, **values):
    return answer(name, case, **values).numbers


@pytest.mark.parametrize("name", FILES)
def test_every_extreme_has_finite_numbers_and_a_recipe_that_repeats_it(name):
    for case in read_lesson(FILES[name]).cases:
        for values in case.extremes():
            found = case.answer(values)
            assert found.panels and not re.search(r"\bnan\b|\binf\b|[{}]", found.sentence + found.verdict)
        origin = found.result.data.origin
        again = sc.run(sc.generate(origin["generator"], **origin["options"]), **found.result.recipe)
        assert again.measures == found.result.measures


def test_variance_peaks_at_the_eigenvalue_that_both_routes_find():
    start = numbers("pca")
    best = numbers("pca", turn=start["best"])
    assert best["variance"] == pytest.approx(start["by_covariance"]) == pytest.approx(start["by_gram"])
    assert all(numbers("pca", turn=turn)["variance"] < best["variance"] for turn in range(0, 180, 20))


def test_lda_separates_what_pca_mixes_until_the_gap_is_wide():
    near, far = numbers("lda"), numbers("lda", gap=20)
    assert near["pca_error"] > 0.35 and near["lda_error"] < 0.02 and far["pca_error"] == 0


def test_rotation_changes_the_loadings_and_not_the_fit():
    start = numbers("factor-analysis")
    turned = numbers("factor-analysis", turn=start["varimax"])
    assert turned["misfit"] == pytest.approx(start["misfit"]) and start["misfit"] < 0.05
    assert turned["lesser"] < start["lesser"] / 2


def test_a_kernel_axis_parts_the_rings_and_centring_keeps_more_variance():
    centred, raw = numbers("kernel-trick"), numbers("kernel-trick", centred=False)
    assert centred["error"] == 0 and centred["flat_error"] > 0.25 and centred["offset"] < 1e-9
    assert raw["offset"] > 0.8 and raw["kept"] < centred["kept"]


def test_hops_add_up_and_one_short_cut_ruins_the_map():
    good, ruined = numbers("isomap"), numbers("isomap", n_neighbors=9)
    assert good["short_cuts"] == 0 and good["path"] == pytest.approx(good["true"], rel=0.1)
    assert ruined["short_cuts"] == 1 and ruined["distortion"] > 3 * good["distortion"]


def test_the_graph_methods_share_their_links_and_lle_unrolls():
    found = [answer("lle", case) for case in range(3)]
    first, *others = (each.result.details["graph"].toarray() != 0 for each in found)
    assert all(((first | first.T) == (other | other.T)).all() for other in others)
    assert (
        found[0].numbers["total"] == pytest.approx(1)
        and min(found[0].numbers["along"], found[0].numbers["across"]) > 0.9
    )


def test_eigenvectors_find_the_moons_and_pieces_give_zero_eigenvalues():
    broken = numbers("spectral-clustering", n_neighbors=2)
    assert numbers("spectral-clustering")["clustering_error"] == 0
    assert broken["pieces"] > 2 and broken["third"] < 1e-8


def test_only_l1_keeps_to_the_subspace_near_the_intersection():
    near, far = numbers("self-expression"), numbers("self-expression", distance=0.9)
    assert near["l1"] == far["l1"] == 0 and near["nearest"] > 0.3 > far["nearest"] and far["l2"] > 0.3


def test_the_condition_is_sufficient_but_not_necessary():
    cells = [numbers("when-ssc-succeeds", angle=a, n_points=n) for a in (5, 30, 60) for n in (3, 6, 24)]
    outcomes = {(cell["spread"] > cell["closeness"], cell["own"] < cell["others"]) for cell in cells}
    assert outcomes == {(True, True), (False, True), (False, False)}


def test_the_hulls_give_the_norms_and_a_cell_opens_its_own_data():
    start = answer("when-ssc-succeeds")
    for hull, name in zip(start.panels[0].figure["data"][1:3], ("own", "others"), strict=True):
        x = start.panels[0].figure["data"][-2]
        nearest = np.argmax((hull["x"] * x["x"] + hull["y"] * x["y"]) / np.hypot(hull["x"], hull["y"]))
        assert 1 / np.hypot(hull["x"], hull["y"])[nearest] == pytest.approx(start.numbers[name], rel=1e-5)
    opened = read_lesson(FILES["when-ssc-succeeds"]).cases[0].answer(start.panels[2].click(1, 2))
    assert opened.numbers["astray"] == pytest.approx(hulls.errors_by_cell(4, 0)[2, 1], abs=1e-6)


def test_each_damage_needs_its_own_error_term():
    for case in range(3):
        found = numbers("damaged-data", case)
        assert found["clustering_error"] == 0 and found["rebuilt_error"] < found["seen_error"]
    assert numbers("damaged-data", alpha=100)["astray"] > 2 * numbers("damaged-data")["astray"]
    assert numbers("damaged-data", 1, error="noise")["astray"] > 2 * numbers("damaged-data", 1)["astray"]


def test_light_needs_three_dimensions_and_motion_four():
    two, three, shadowed = (
        numbers("light-and-motion", rank=rank, light_angle=tilt)["missed"] for rank, tilt in ((2, 10), (3, 10), (3, 90))
    )
    assert three < two / 5 and shadowed > 10 * three
    short, enough = (numbers("light-and-motion", 1, rank=rank, noise=0)["missed"] for rank in (3, 4))
    assert enough < 1e-6 and short > 1


def test_smce_succeeds_where_no_number_of_neighbours_does():
    found = numbers("smce")
    assert found["clustering_error"] == 0 and found["least_fixed_error"] > 0.1


def test_the_two_distances_tell_the_kinds_of_outlier_apart():
    along, off, both = numbers("outliers", off=0), numbers("outliers", along=0, off=1), numbers("outliers")
    assert along["times_along"] > 1 > along["times_off"] and off["times_off"] > 1 > off["times_along"]
    assert both["tilt"] > 3 * max(along["tilt"], off["tilt"])


def written(tmp_path, content):
    (tmp_path / "mine.toml").write_text(content, encoding="utf-8")
    return read_lesson(tmp_path / "mine.toml").cases[0]


@pytest.mark.parametrize(("method", "panels"), [("kmeans", 2), ("spectral", 3), ("pca", 2), ("pca-outliers", 2)])
def test_a_teacher_needs_no_python(tmp_path, method, panels):
    content = EXAMPLE.replace('"kmeans", n_clusters = 4', f'"{method}"').replace("clustering_error", "noise")
    found = written(tmp_path, content.replace("run.n_clusters", "# ")).answer({"data.noise": 0.2})
    assert len(found.panels) == panels and "0.2" in found.sentence


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "k-means"', "title = k-means", "not valid TOML"),
        ("question", "qestion", "no key “qestion”"),
        ('"blobs"', '"blob"', "generator cannot be “blob”"),
        ("n_clusters = 4", "n_clusters = -1", "n_clusters cannot be -1"),
        ("data.noise", "data.nose", "no setting “data.nose”"),
        ("[1, 8]", "[8, 1]", "must rise"),
        ("{clustering_error", "{mistakes", "no number “mistakes”"),
        ("> 0.05", "is large", "no comparison"),
        ("[controls]", 'figure.scene = "hulls"\n[controls]', "choose from fan"),
    ],
)
def test_a_broken_file_gets_a_sentence(tmp_path, old, new, message):
    assert old in EXAMPLE
    with pytest.raises(sc.InputError, match=message):
        written(tmp_path, EXAMPLE.replace(old, new)).answer()


def test_an_experiment_plots_its_table():
    (table,) = smce.study(None, None)
    (bars,) = go.Figure(table.figure).data
    assert dict(zip(bars.y, bars.x, strict=True)) == {name: error for name, error, _ in table.rows}
    assert list(map(hopkins._overall, ("1.53 / 4.40 / 2.18", "about 1.0", "1 to 2", None))) == [2.18, 1, None, None]
